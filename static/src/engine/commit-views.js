// An offline page reads each commit of a range as a view, which has the name of the extension that holds it.

const PREFIX = "commit/";

/** @param {string} id */
export const viewOfCommit = (id) => PREFIX + id;

/** @param {string} view */
export const commitOfView = (view) => (isCommitView(view) ? view.slice(PREFIX.length) : "");

/** @param {string} view */
export const isCommitView = (view) => view.startsWith(PREFIX);
