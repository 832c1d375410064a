openapi: 3.0.3
info:
  title: Quire
  version: "1"
  description: |
    The HTTP API of a Quire server. docs/reference/api.md has the rules in prose.

    `x-role` is the least role that may call an operation: read, comment, publish or owner. Every GET also answers HEAD.
    Room names may hold slashes, so they go in the query. Replies may gain fields: ignore those that you do not know.
servers:
  - url: "{origin}/api/v1"
    variables:
      origin: {default: "http://127.0.0.1:7400"}
security:
  - bearer: []

paths:
  /reviews:
    parameters:
      - $ref: '#/components/parameters/Room'
      - $ref: '#/components/parameters/Agent'
      - $ref: '#/components/parameters/Repository'
    get:
      operationId: listReviews
      summary: "List reviews, newest first"
      tags: [Reviews]
      x-role: read
      parameters:
        - {name: unseen, in: query, schema: {type: boolean}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 200, default: 50}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: '#/components/schemas/Reviews'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: publishReview
      summary: Publish a patch or an archive
      tags: [Reviews]
      x-role: publish
      parameters:
        - {name: summary, in: query, schema: {type: string}, description: Markdown}
        - $ref: '#/components/parameters/Key'
      requestBody: {$ref: '#/components/requestBodies/Bytes'}
      responses:
        "200": {description: A repeat, content: {application/json: {schema: {$ref: '#/components/schemas/Published'}}}}
        "201": {description: The review, content: {application/json: {schema: {$ref: '#/components/schemas/Published'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getReview
      summary: "Get a review's card, also after a purge"
      tags: [Reviews]
      x-role: read
      responses:
        "200": {description: The card, content: {application/json: {schema: {$ref: '#/components/schemas/Review'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteReview
      summary: Delete a review and the threads begun in it
      tags: [Reviews]
      x-role: owner
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/purge:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: purgeReview
      summary: "Remove the contents, and keep the card and comments"
      tags: [Reviews]
      x-role: owner
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/seen:
    parameters: [{$ref: '#/components/parameters/Id'}]
    put:
      operationId: markSeen
      summary: Mark a turn as seen by the caller
      tags: [Reviews]
      x-role: read
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: markUnseen
      summary: Mark a turn as not seen
      tags: [Reviews]
      x-role: read
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/viewed:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listMarks
      summary: "List the caller's viewed marks in this room and repository"
      tags: [Reviews]
      x-role: read
      parameters:
        - name: view
          in: query
          description: "Keeps the list as short as this view's list of files. It has every mark that holds for one of those, and may have others"
          schema: {type: string}
      responses:
        "200": {description: The marks, content: {application/json: {schema: {$ref: '#/components/schemas/Marks'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: addMarks
      summary: "Set up to 5,000 marks, all or none"
      tags: [Reviews]
      x-role: read
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Marks'}}}}
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: removeMarks
      summary: "Remove up to 5,000 marks"
      tags: [Reviews]
      x-role: read
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Marks'}}}}
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/viewed/find:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: findMarks
      summary: "List the caller's viewed marks that have one of up to 5,000 fingerprints"
      tags: [Reviews]
      x-role: read
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [fingerprints]
              properties: {fingerprints: {type: array, items: {type: string}}}
      responses:
        "200": {description: The marks, content: {application/json: {schema: {$ref: '#/components/schemas/Marks'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/commits:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listCommits
      summary: List the commits of a range
      tags: [Reading]
      x-role: read
      responses:
        "200": {description: "The commits, or none if the review is of no range", content: {application/json: {schema: {$ref: '#/components/schemas/Commits'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/files:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listFiles
      summary: "List files, 1,000 at a time"
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: '#/components/schemas/Files'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/page:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getPage
      summary: Read up to 500 rows of the file that path or file names
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
        - $ref: '#/components/parameters/Path'
        - $ref: '#/components/parameters/File'
        - {name: offset, in: query, schema: {type: integer, format: int64}, description: "The first row, from 0"}
        - {name: text_offset, in: query, schema: {type: integer, format: int64}, description: "Where to start in that row, in UTF-16 units"}
        - {name: single_line, in: query, schema: {type: boolean}}
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: '#/components/schemas/Page'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/readable:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getReadable
      summary: "Get a file's readable form"
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
        - $ref: '#/components/parameters/Path'
        - $ref: '#/components/parameters/File'
      responses:
        "200": {description: "The form, or why there is none", content: {application/json: {schema: {$ref: '#/components/schemas/Readable'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/search:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: search
      summary: Find lines
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
        - {name: q, in: query, required: true, schema: {type: string}}
        - {name: regexp, in: query, schema: {type: boolean}}
        - {name: ignore_case, in: query, schema: {type: boolean}}
        - {name: added, in: query, schema: {type: boolean}}
        - {name: deleted, in: query, schema: {type: boolean}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 100}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: "One page, which may be short or empty before the last", content: {application/json: {schema: {$ref: '#/components/schemas/Matches'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/outline:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getOutline
      summary: "List the symbols that changed, their uses, and the files in an order to read"
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
      responses:
        "200": {description: The whole outline, content: {application/json: {schema: {$ref: '#/components/schemas/Outline'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/dependencies:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listDependencies
      summary: List the packages that changed in lockfiles
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 1000}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: Up to limit items of each list, content: {application/json: {schema: {$ref: '#/components/schemas/Dependencies'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/findings:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listFindings
      summary: List what quire check finds
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - {name: fail_on, in: query, schema: {type: string}, description: "The rules that fail, separated by commas"}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 1000}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: Up to limit items of each list, content: {application/json: {schema: {$ref: '#/components/schemas/Findings'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/patterns:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listPatterns
      summary: "List the lines to read, patterns, unique edits, moves, hints and folders"
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 1000}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: Up to limit items of each list, content: {application/json: {schema: {$ref: '#/components/schemas/Patterns'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/patterns/{pattern}/places:
    parameters:
      - $ref: '#/components/parameters/Id'
      - {name: pattern, in: path, required: true, schema: {type: integer}, description: "The pattern's index"}
    get:
      operationId: listPlaces
      summary: List the whole edits of one pattern
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 1000}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: '#/components/schemas/Places'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/patterns/{pattern}/uses:
    parameters:
      - $ref: '#/components/parameters/Id'
      - {name: pattern, in: path, required: true, schema: {type: integer}, description: "The pattern's index"}
    get:
      operationId: listUses
      summary: "List where one pattern applies, grouped by the name beside it"
      tags: [Reading]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 1000}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: '#/components/schemas/Uses'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/archive:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getArchive
      summary: Get the .quire file
      tags: [Downloads]
      x-role: read
      parameters:
        - {name: analysis, in: query, schema: {type: boolean}, description: "Wait for the analysis, and include it"}
        - $ref: '#/components/parameters/Comments'
        - $ref: '#/components/parameters/Range'
      responses:
        "200": {$ref: '#/components/responses/Bytes'}
        "206": {$ref: '#/components/responses/Bytes'}
        "304": {$ref: '#/components/responses/Unchanged'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/analysis:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getAnalysis
      summary: "Get the bytes that, written after the archive, add its analysis"
      tags: [Downloads]
      x-role: read
      parameters: [{$ref: '#/components/parameters/Range'}]
      responses:
        "200": {$ref: '#/components/responses/Bytes'}
        "202": {description: Not ready; ask again after Retry-After, content: {application/json: {schema: {$ref: '#/components/schemas/Pending'}}}}
        "206": {$ref: '#/components/responses/Bytes'}
        "304": {$ref: '#/components/responses/Unchanged'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/html:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getHTML
      summary: Get the review as one HTML file
      tags: [Downloads]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Comments'
      responses:
        "200": {description: The file, content: {text/html: {}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/patch:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getPatch
      summary: "Get one view's patch"
      tags: [Downloads]
      x-role: read
      parameters: [{$ref: '#/components/parameters/View'}, {$ref: '#/components/parameters/Since'}, {$ref: '#/components/parameters/Commit'}]
      responses:
        "200": {$ref: '#/components/responses/Bytes'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/content:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getContent
      summary: Get a file as it was before or after the change
      tags: [Downloads]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Commit'
        - $ref: '#/components/parameters/Path'
        - $ref: '#/components/parameters/File'
        - {name: side, in: query, required: true, schema: {type: string, enum: [before, after]}}
      responses:
        "200": {$ref: '#/components/responses/Bytes'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/comments:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: listThreads
      summary: "List threads, oldest first"
      tags: [Comments]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/View'
        - {name: file, in: query, schema: {type: integer}, description: Only those placed in the file at this position}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 200}}
        - $ref: '#/components/parameters/Cursor'
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: '#/components/schemas/Threads'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: addComment
      summary: "Write a draft at a location, or in reply"
      tags: [Comments]
      x-role: comment
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewComment'}}}}
      responses:
        "200": {description: A repeat, content: {application/json: {schema: {$ref: '#/components/schemas/CreatedComment'}}}}
        "201": {description: The draft, content: {application/json: {schema: {$ref: '#/components/schemas/CreatedComment'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/comments/{comment}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - {name: comment, in: path, required: true, schema: {type: string}}
    get:
      operationId: getThread
      summary: Get the thread that holds a comment
      tags: [Comments]
      x-role: read
      parameters: [{$ref: '#/components/parameters/View'}]
      responses:
        "200": {description: The thread, content: {application/json: {schema: {$ref: '#/components/schemas/Thread'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/comments/import:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: importCommentsInto
      summary: Merge a comments file into this review
      tags: [Comments]
      x-role: comment
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/CommentsFile'}}}}
      responses:
        "200": {description: What was merged, content: {application/json: {schema: {$ref: '#/components/schemas/Imported'}}}}
        default: {$ref: '#/components/responses/Error'}
  /comments/import:
    post:
      operationId: importComments
      summary: Merge a comments file into the review that it is about
      tags: [Comments]
      x-role: comment
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/CommentsFile'}}}}
      responses:
        "200": {description: What was merged, content: {application/json: {schema: {$ref: '#/components/schemas/Imported'}}}}
        default: {$ref: '#/components/responses/Error'}
  /comments/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    patch:
      operationId: editComment
      summary: "Change the caller's own comment"
      tags: [Comments]
      x-role: comment
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/CommentChange'}}}}
      responses:
        "200": {description: The comment, content: {application/json: {schema: {$ref: '#/components/schemas/Comment'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteComment
      summary: "Remove the caller's own comment or, for the owner, anyone's"
      tags: [Comments]
      x-role: comment
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /comments/{id}/resolved:
    parameters: [{$ref: '#/components/parameters/Id'}]
    put:
      operationId: resolveThread
      summary: Resolve the thread
      tags: [Comments]
      x-role: comment
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: reopenThread
      summary: Reopen the thread
      tags: [Comments]
      x-role: comment
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /comments/{id}/forward:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: forwardComment
      summary: Send a held, declined or queued comment on to the agent
      tags: [Comments]
      x-role: owner
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Sending'}}}}
      responses:
        "200": {description: What was sent, content: {application/json: {schema: {$ref: '#/components/schemas/Sent'}}}}
        default: {$ref: '#/components/responses/Error'}
  /comments/{id}/decline:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: declineComment
      summary: "Keep a guest's held comment from the agent. It can still be forwarded"
      tags: [Comments]
      x-role: owner
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Declining'}}}}
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/outbox:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getOutbox
      summary: "Count the caller's drafts in the workspace, and say who would get them"
      tags: [Comments]
      x-role: comment
      responses:
        "200": {description: What a send would do, content: {application/json: {schema: {$ref: '#/components/schemas/Outbox'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/feedback:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: sendFeedback
      summary: "Send the caller's drafts in the workspace"
      tags: [Comments]
      x-role: comment
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Sending'}}}}
      responses:
        "200": {description: What was sent, content: {application/json: {schema: {$ref: '#/components/schemas/Sent'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/submit:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: submitReview
      summary: "Give a verdict, and send the caller's drafts with it: to the forge for a pull request"
      tags: [Comments]
      x-role: comment
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Submission'}}}}
      responses:
        "200": {description: What was sent, content: {application/json: {schema: {$ref: '#/components/schemas/Submitted'}}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/prompt:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getPrompt
      summary: Get the open comments as text for an agent
      tags: [Comments]
      x-role: comment
      parameters: [{$ref: '#/components/parameters/View'}]
      responses:
        "200": {description: "The text, which is empty if there are none", content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Error'}
  /reviews/{id}/attachments:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: addAttachment
      summary: Store a file for a comment
      tags: [Comments]
      x-role: comment
      parameters: [{name: name, in: query, schema: {type: string}}]
      requestBody: {$ref: '#/components/requestBodies/Bytes'}
      responses:
        "201": {description: The file, content: {application/json: {schema: {$ref: '#/components/schemas/Attachment'}}}}
        default: {$ref: '#/components/responses/Error'}
  /attachments/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getAttachment
      summary: "Get an attachment's bytes"
      tags: [Comments]
      x-role: read
      parameters: [{$ref: '#/components/parameters/Range'}]
      responses:
        "200": {$ref: '#/components/responses/Bytes'}
        "206": {$ref: '#/components/responses/Bytes'}
        "304": {$ref: '#/components/responses/Unchanged'}
        default: {$ref: '#/components/responses/Error'}
  /feedback:
    get:
      operationId: getFeedback
      summary: Get the oldest 100 comments that wait for an agent
      tags: [Agents]
      x-role: publish
      parameters:
        - $ref: '#/components/parameters/Room'
        - $ref: '#/components/parameters/Agent'
        - $ref: '#/components/parameters/Repository'
        - $ref: '#/components/parameters/Review'
        - {name: queued, in: query, schema: {type: boolean}, description: Also those that wait for the next turn}
        - {name: wait, in: query, schema: {type: number}, description: Seconds to wait if there are none; 55 at most}
      responses:
        "200": {description: "The comments, which come again until they are confirmed", content: {application/json: {schema: {$ref: '#/components/schemas/Feedback'}}}}
        default: {$ref: '#/components/responses/Error'}
  /feedback/confirm:
    post:
      operationId: confirmFeedback
      summary: "Mark up to 1,000 comments as delivered"
      tags: [Agents]
      x-role: publish
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Confirmation'}}}}
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /agent/comments:
    post:
      operationId: addAgentComment
      summary: Reply or leave a note as an agent
      tags: [Agents]
      x-role: publish
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/AgentComment'}}}}
      responses:
        "200": {description: A repeat, content: {application/json: {schema: {$ref: '#/components/schemas/CreatedComment'}}}}
        "201": {description: The comment, content: {application/json: {schema: {$ref: '#/components/schemas/CreatedComment'}}}}
        default: {$ref: '#/components/responses/Error'}
  /uploads:
    post:
      operationId: beginUpload
      summary: "Begin an upload in parts, or find it again"
      tags: [Uploads]
      x-role: publish
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/UploadRequest'}}}}
      responses:
        "200": {description: A repeat, content: {application/json: {schema: {$ref: '#/components/schemas/Upload'}}}}
        "201": {description: The upload, content: {application/json: {schema: {$ref: '#/components/schemas/Upload'}}}}
        default: {$ref: '#/components/responses/Error'}
  /uploads/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getUpload
      summary: See which parts are stored
      tags: [Uploads]
      x-role: publish
      responses:
        "200": {description: The upload, content: {application/json: {schema: {$ref: '#/components/schemas/Upload'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: dropUpload
      summary: Drop an unfinished upload
      tags: [Uploads]
      x-role: publish
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /uploads/{id}/parts/{number}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - {name: number, in: path, required: true, schema: {type: integer}, description: From 0}
    put:
      operationId: putPart
      summary: Store one part of up to 64 MiB
      tags: [Uploads]
      x-role: publish
      requestBody: {$ref: '#/components/requestBodies/Bytes'}
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /uploads/{id}/complete:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: completeUpload
      summary: Publish the parts as one review
      tags: [Uploads]
      x-role: publish
      responses:
        "200": {description: A repeat, content: {application/json: {schema: {$ref: '#/components/schemas/Published'}}}}
        "201": {description: The review, content: {application/json: {schema: {$ref: '#/components/schemas/Published'}}}}
        default: {$ref: '#/components/responses/Error'}
  /rooms:
    get:
      operationId: listRooms
      summary: List rooms
      tags: [Rooms]
      x-role: read
      responses:
        "200": {description: The rooms, content: {application/json: {schema: {$ref: '#/components/schemas/Rooms'}}}}
        default: {$ref: '#/components/responses/Error'}
  /rooms/archive:
    parameters: [{$ref: '#/components/parameters/Room'}]
    post:
      operationId: archiveRoom
      summary: Make a room read-only
      tags: [Rooms]
      x-role: owner
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /rooms/unarchive:
    parameters: [{$ref: '#/components/parameters/Room'}]
    post:
      operationId: unarchiveRoom
      summary: Let an archived room change again
      tags: [Rooms]
      x-role: owner
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /workspaces:
    parameters: [{$ref: '#/components/parameters/Room'}]
    get:
      operationId: listWorkspaces
      summary: "List each agent's latest review of each repository"
      tags: [Rooms]
      x-role: read
      responses:
        "200": {description: The workspaces, content: {application/json: {schema: {$ref: '#/components/schemas/Workspaces'}}}}
        default: {$ref: '#/components/responses/Error'}
  /series:
    get:
      operationId: listSeries
      summary: List the series that have open threads. Only the owner has any
      tags: [Reviews]
      x-role: read
      responses:
        "200": {description: The 50 that were last commented on, content: {application/json: {schema: {$ref: '#/components/schemas/SeriesList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /digest:
    parameters: [{$ref: '#/components/parameters/Room'}]
    get:
      operationId: getDigest
      summary: Sum up a day or a week by agent
      tags: [Rooms]
      x-role: read
      parameters: [{name: period, in: query, schema: {type: string, enum: [day, week]}}]
      responses:
        "200": {description: The digest, content: {application/json: {schema: {$ref: '#/components/schemas/Digest'}}}}
        default: {$ref: '#/components/responses/Error'}
  /events:
    parameters: [{$ref: '#/components/parameters/Room'}]
    get:
      operationId: followEvents
      summary: Follow changes
      tags: [Rooms]
      x-role: read
      parameters:
        - $ref: '#/components/parameters/Review'
        - {name: after, in: query, schema: {type: integer, format: int64}, description: Resume after this event}
        - {name: drafts, in: query, schema: {type: boolean}, description: "Also the events of the caller's own drafts"}
        - {name: Last-Event-ID, in: header, schema: {type: integer, format: int64}, description: Wins over after}
      responses:
        "200": {description: "Server-sent events, each with an Event as its data", content: {text/event-stream: {}}}
        default: {$ref: '#/components/responses/Error'}
  /composites:
    parameters: [{$ref: '#/components/parameters/Room'}]
    get:
      operationId: listComposites
      summary: List composites
      tags: [Composites]
      x-role: read
      responses:
        "200": {description: The composites, content: {application/json: {schema: {$ref: '#/components/schemas/Composites'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createComposite
      summary: Create a composite
      tags: [Composites]
      x-role: publish
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/CompositeChange'}}}}
      responses:
        "201": {$ref: '#/components/responses/Composite'}
        default: {$ref: '#/components/responses/Error'}
  /composites/{name}:
    parameters:
      - $ref: '#/components/parameters/Name'
      - $ref: '#/components/parameters/Room'
    get:
      operationId: getComposite
      summary: Get a composite
      tags: [Composites]
      x-role: read
      responses:
        "200": {$ref: '#/components/responses/Composite'}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateComposite
      summary: Change the fields sent
      tags: [Composites]
      x-role: publish
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/CompositeChange'}}}}
      responses:
        "200": {$ref: '#/components/responses/Composite'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: dissolveComposite
      summary: Dissolve a composite
      tags: [Composites]
      x-role: publish
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /composites/{name}/members:
    parameters:
      - $ref: '#/components/parameters/Name'
      - $ref: '#/components/parameters/Room'
    post:
      operationId: addMember
      summary: Add a workspace
      tags: [Composites]
      x-role: publish
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MemberChange'}}}}
      responses:
        "201": {$ref: '#/components/responses/Composite'}
        default: {$ref: '#/components/responses/Error'}
  /composites/{name}/members/{member}:
    parameters:
      - $ref: '#/components/parameters/Name'
      - {name: member, in: path, required: true, schema: {type: string}}
      - $ref: '#/components/parameters/Room'
    patch:
      operationId: updateMember
      summary: Change the fields sent
      tags: [Composites]
      x-role: publish
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MemberChange'}}}}
      responses:
        "200": {$ref: '#/components/responses/Composite'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: removeMember
      summary: Remove a member
      tags: [Composites]
      x-role: publish
      responses:
        "200": {$ref: '#/components/responses/Composite'}
        default: {$ref: '#/components/responses/Error'}
  /me:
    get:
      operationId: getCaller
      summary: Say who is calling
      tags: [Access and upkeep]
      x-role: read
      responses:
        "200": {description: The caller, content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}}
        default: {$ref: '#/components/responses/Error'}
  /tokens:
    get:
      operationId: listTokens
      summary: List tokens
      tags: [Access and upkeep]
      x-role: owner
      parameters: [{name: room, in: query, schema: {type: string}}]
      responses:
        "200": {description: "The tokens, without their secrets", content: {application/json: {schema: {$ref: '#/components/schemas/Tokens'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createToken
      summary: Make a token
      tags: [Access and upkeep]
      x-role: owner
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TokenRequest'}}}}
      responses:
        "201": {description: "The token, with its secret", content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}}
        default: {$ref: '#/components/responses/Error'}
  /tokens/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    delete:
      operationId: revokeToken
      summary: "Revoke a token, and end its sessions and event streams"
      tags: [Access and upkeep]
      x-role: owner
      responses:
        "204": {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /collect:
    post:
      operationId: collect
      summary: Remove what has expired or is unused
      tags: [Access and upkeep]
      x-role: owner
      responses:
        "200": {description: What was removed, content: {application/json: {schema: {$ref: '#/components/schemas/Collected'}}}}
        default: {$ref: '#/components/responses/Error'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: The owner's key or a token}

  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    Name: {name: name, in: path, required: true, schema: {type: string}, description: "The composite's name"}
    Room: {name: room, in: query, schema: {type: string}, description: "A token's own by default"}
    Agent: {name: agent, in: query, schema: {type: string}}
    Repository: {name: repository, in: query, schema: {type: string}}
    Review: {name: review, in: query, schema: {type: string}, description: "A review's id, which stands for its workspace"}
    View: {name: view, in: query, schema: {type: string}, description: "A view's name; the first by default"}
    Since: {name: since, in: query, schema: {type: string}, description: "The id of an earlier turn or revision, to read what changed since in place of a view"}
    Commit: {name: commit, in: query, schema: {type: string}, description: "The id of a commit of the range, or at least its first four digits, to read that alone"}
    Path: {name: path, in: query, schema: {type: string}}
    File: {name: file, in: query, schema: {type: integer}, description: "A file's position, from 0. It wins over path"}
    Cursor: {name: cursor, in: query, schema: {type: string}, description: The next_cursor of the reply before}
    Comments: {name: comments, in: query, schema: {type: boolean}, description: Include the comments and the analysis}
    Key: {name: Idempotency-Key, in: header, schema: {type: string}, description: A repeat gets 200 and the same id; other content gets 409}
    Range: {name: Range, in: header, schema: {type: string}}

  requestBodies:
    Bytes: {required: true, content: {"*/*": {schema: {type: string, format: binary}}}}

  responses:
    Done: {description: Done}
    Unchanged: {description: The ETag in If-None-Match still holds}
    Bytes: {description: "The bytes, or with 206 the range that was asked for", content: {"*/*": {schema: {type: string, format: binary}}}}
    Composite: {description: The composite as it stands, content: {application/json: {schema: {$ref: '#/components/schemas/Composite'}}}}
    Error:
      description: A refusal or a failure. 429, 503 and 409 analysing are worth repeating after Retry-After
      headers:
        Retry-After: {schema: {type: integer}, description: Seconds}
      content: {application/json: {schema: {$ref: '#/components/schemas/Refusal'}}}

  schemas:
    Refusal:
      type: object
      required: [error]
      properties:
        error: {$ref: '#/components/schemas/Error'}
    Error:
      type: object
      required: [code, message]
      properties:
        code: {type: string, description: "Such as not_found, forbidden, too_large or unavailable"}
        message: {type: string}
    Totals:
      type: object
      required: [files, additions, deletions]
      properties:
        files: {type: integer}
        additions: {type: integer, format: int64}
        deletions: {type: integer, format: int64}
    Review:
      type: object
      required: [id, url, room, agent, repository, title, summary, notes, created_at, status, seen, views, first_files]
      properties:
        id: {type: string}
        url: {type: string}
        room: {type: string}
        agent: {type: string}
        repository: {type: string}
        title: {type: string}
        summary: {type: string}
        notes: {type: array, items: {type: string}}
        created_at: {type: string, format: date-time}
        status: {type: string, enum: [ready, purged]}
        seen: {type: boolean, description: By the caller}
        thread_count: {type: integer, description: "The threads that a delete would take with it, if any. Only for the owner, and not in lists"}
        series: {type: string, description: "For a review without a room, the line of work that it belongs to"}
        revision: {type: integer, format: int64, description: "Its number in that series, from 1"}
        verdicts: {type: array, items: {$ref: '#/components/schemas/GivenVerdict'}, description: "Each person's last one up to this review. Only in replies of /reviews and /series"}
        views: {type: array, items: {$ref: '#/components/schemas/View'}, description: The default view is first}
        first_files: {type: array, items: {$ref: '#/components/schemas/File'}}
    View:
      type: object
      allOf: [{$ref: '#/components/schemas/Totals'}]
      required: [name, state, reason, branch, base_revision, captured_at, truncated, preview_only, hidden_files, omitted, warnings]
      properties:
        name: {type: string}
        state: {type: string, enum: [ready, unavailable, not_git]}
        reason: {type: string, description: Why it is not ready}
        branch: {type: string}
        base_revision: {type: string}
        captured_at: {type: string, description: "RFC 3339, or empty"}
        truncated: {type: boolean}
        preview_only: {type: boolean}
        hidden_files: {type: integer, description: Changed files that the source did not list}
        omitted: {type: integer, description: Files listed without their change}
        warnings: {type: integer}
    Reviews:
      type: object
      required: [reviews, next_cursor]
      properties:
        reviews: {type: array, items: {$ref: '#/components/schemas/Review'}}
        next_cursor: {type: string, nullable: true}
    Published:
      type: object
      required: [id, url]
      properties:
        id: {type: string}
        url: {type: string}
    File:
      type: object
      required: [path, previous_path, status, additions, deletions, binary]
      properties:
        path: {type: string}
        previous_path: {type: string, nullable: true}
        status: {type: string, enum: [added, modified, deleted, renamed, copied, typechange, untracked, unknown]}
        additions: {type: integer, format: int64}
        deletions: {type: integer, format: int64}
        binary: {type: boolean}
        old_mode: {type: string}
        new_mode: {type: string}
        omitted: {type: string, description: Why the patch holds no change for it}
        commit: {allOf: [{$ref: '#/components/schemas/Commit'}], description: On the first file of each commit in a series}
    Commit:
      type: object
      required: [id, subject, author, date]
      properties:
        id: {type: string}
        subject: {type: string}
        author: {type: string}
        date: {type: string}
    Files:
      type: object
      required: [files, total, additions, deletions, warnings, notes, next_cursor]
      properties:
        files: {type: array, items: {$ref: '#/components/schemas/File'}}
        total: {type: integer}
        additions: {type: integer, format: int64}
        deletions: {type: integer, format: int64}
        warnings: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}, description: What a reader should know of how the change was taken}
        next_cursor: {type: string, nullable: true}
    Page:
      type: object
      required: [lines, nextOffset, included]
      properties:
        lines: {type: array, items: {$ref: '#/components/schemas/Line'}}
        nextOffset: {type: integer, format: int64, nullable: true}
        included: {type: boolean, description: "Whether the patch holds this file's change"}
    Line:
      type: object
      required: [text, kind, before, after, textLength, textOffset, nextTextOffset]
      properties:
        text: {type: string}
        kind: {type: string}
        before: {type: integer, format: int64, nullable: true}
        after: {type: integer, format: int64, nullable: true}
        textLength: {type: integer, format: int64, description: In UTF-16 units}
        textOffset: {type: integer, format: int64}
        nextTextOffset: {type: integer, format: int64, nullable: true}
    Readable:
      type: object
      required: [path, kind, label, reason, blocks]
      properties:
        path: {type: string}
        kind: {type: string, description: "notebook, markdown, long_lines, decoded, or empty"}
        label: {type: string}
        reason: {type: string, description: "Why the file has no form, or empty"}
        blocks: {type: array, items: {$ref: '#/components/schemas/ReadableBlock'}}
    ReadableBlock:
      type: object
      required: [type]
      properties:
        type: {type: string, description: "line, prose, title, fold, image, gap, note or warning"}
        change: {type: string, description: "added, deleted, changed or context"}
        before: {type: integer, format: int64}
        after: {type: integer, format: int64}
        offset: {type: integer, format: int64, description: Its row in a page}
        text: {type: string}
        parts:
          type: array
          items:
            type: object
            required: [text]
            properties: {text: {type: string}, change: {type: string}, style: {type: string}}
        excerpt: {type: boolean}
        style: {type: string}
        depth: {type: integer}
        quotes: {type: integer}
        image: {type: string, description: A data URL}
        in_fold: {type: boolean}
    Match:
      type: object
      required: [path, file, offset, kind, before, after, text, text_offset, text_length]
      properties:
        path: {type: string}
        file: {type: integer}
        offset: {type: integer, format: int64}
        kind: {type: string}
        before: {type: integer, format: int64, nullable: true}
        after: {type: integer, format: int64, nullable: true}
        text: {type: string, description: Only an excerpt of a very long line}
        text_offset: {type: integer, format: int64}
        text_length: {type: integer, format: int64}
    Matches:
      type: object
      required: [matches, next_cursor]
      properties:
        matches: {type: array, items: {$ref: '#/components/schemas/Match'}}
        next_cursor: {type: string, nullable: true}
    Mark:
      type: object
      required: [path]
      properties:
        path: {type: string}
        fingerprint: {type: string}
        place: {type: string, description: "VIEW/POSITION, for a file without a fingerprint"}
    Marks:
      type: object
      required: [marks]
      properties:
        marks: {type: array, items: {$ref: '#/components/schemas/Mark'}}
    Pending:
      type: object
      required: [status]
      properties:
        status: {type: string}
    LineTotals:
      type: object
      required: [generated, patterns, moved, unique]
      properties:
        generated: {type: integer, format: int64}
        patterns: {type: integer, format: int64}
        moved: {type: integer, format: int64}
        unique: {type: integer, format: int64}
    Overview:
      type: object
      required: [edits, unique, patterns, moves, hints, files, files_left, lines, left, folded, limits, current, summary, findings, unchanged, unparsed]
      properties:
        edits: {type: integer}
        unique: {type: integer}
        patterns: {type: integer}
        moves: {type: integer}
        hints: {type: integer}
        files: {type: integer}
        files_left: {type: integer}
        lines: {$ref: '#/components/schemas/LineTotals'}
        left: {type: integer, format: int64, description: Lines left to read}
        folded: {type: integer, format: int64}
        limits: {type: array, items: {type: string}, description: A sentence for each cap that the analysis reached}
        current: {type: boolean, description: "Whether this release's rules made the analysis"}
        summary: {type: string, description: The change in a few short sentences}
        findings: {type: integer, description: "Places left to read, without the examples of patterns"}
        unchanged: {type: integer, format: int64, description: Lines among those left that the patch does not change}
        unparsed: {type: array, items: {$ref: '#/components/schemas/Unparsed'}}
    Outline:
      type: object
      required: [symbols, first, order, notes]
      properties:
        symbols: {type: array, items: {$ref: '#/components/schemas/Symbol'}, description: In the order to read}
        first: {type: array, items: {type: integer}, description: "The positions in symbols of those to check first, the most pressing first"}
        order:
          type: array
          description: "Groups that hold every file once, or none past 5,000 files"
          items:
            type: object
            required: [title, files]
            properties:
              title: {type: string}
              files:
                type: array
                items:
                  type: object
                  required: [file, path, reason]
                  properties:
                    file: {type: integer}
                    path: {type: string}
                    reason: {type: string, description: "Why it stands there, or empty"}
        notes: {type: array, items: {type: string}, description: "What was skipped, and how uses were found"}
    Symbol:
      type: object
      required: [path, name, parent, kind, change, line, lines, file, offset, previous_name, previous_parent, previous_path, origin, edited, before, after, test, attention, reason, uses, use_count, searched]
      properties:
        path: {type: string}
        name: {type: string, description: Without its parent}
        parent: {type: string, nullable: true, description: Its class or receiver}
        kind: {type: string, enum: [function, method, type, constant, variable]}
        change: {type: string, enum: [added, removed, changed, signature, renamed, moved]}
        line: {type: integer, description: "That of its name, on the new side unless it was removed"}
        lines: {type: integer, description: Its length}
        file: {type: integer}
        offset: {type: integer, description: The first row that changed in it}
        previous_name: {type: string, nullable: true}
        previous_parent: {type: string, nullable: true, description: Empty if it had none}
        previous_path: {type: string, nullable: true, description: Set if it came from another file}
        origin: {type: string, description: The last three in words}
        edited: {type: boolean, description: "Its code differs, and not only its name or place"}
        before: {type: string, description: "What stood before its body, on one line; all of it if it has none"}
        after: {type: string}
        test: {type: boolean, description: It is part of the tests}
        attention: {type: string, description: "Empty, or stale_uses, untouched_uses or untested"}
        reason: {type: string, description: The same in words}
        uses: {type: array, items: {$ref: '#/components/schemas/SymbolUse'}, description: "Up to 40, the untouched ones first"}
        use_count: {type: integer}
        searched: {type: boolean, description: Its name was also sought in files that did not change}
    SymbolUse:
      type: object
      required: [path, line, text, changed, untouched, stale, test, row]
      properties:
        path: {type: string}
        line: {type: integer, description: On the new side}
        text: {type: string, description: "The line, or part of a long one"}
        changed: {type: boolean, description: "The change touches the line, or the arguments that start there"}
        untouched: {type: boolean, description: "It does not, although the symbol has lost this name or has another signature"}
        stale: {type: boolean, description: "It is untouched, and seems to be broken"}
        test: {type: boolean}
        row:
          type: object
          nullable: true
          description: Null in a file that did not change
          required: [file, offset, outside]
          properties:
            file: {type: integer}
            offset: {type: integer}
            outside: {type: boolean, description: "The patch lacks the line, so offset is the hunk below it, or else the last row"}
    Unparsed:
      type: object
      description: Files that were judged by their tokens alone, for one reason
      required: [code, reason, files]
      properties:
        code: {type: string, description: "Such as no_grammar, syntax_error, too_complex, no_contents, too_large or over_budget"}
        reason: {type: string}
        files: {type: integer}
    ToRead:
      type: object
      required: [path, side, line, end_line, reason, code, pattern, file, offset]
      properties:
        path: {type: string}
        side: {type: string, enum: [before, after]}
        line: {type: integer, format: int64}
        end_line: {type: integer, format: int64, description: Included}
        reason: {type: string}
        code: {type: string, description: "The reason for programs, such as changed, departs, in_move or example"}
        pattern: {type: integer, nullable: true, description: The pattern that the reason names}
        file: {type: integer}
        offset: {type: integer, format: int64, description: The row of the first line}
    Sides:
      type: object
      description: Old rows and the new ones that stand for them
      required: [before, after]
      properties:
        before: {type: object, nullable: true, allOf: [{$ref: '#/components/schemas/Span'}]}
        after: {type: object, nullable: true, allOf: [{$ref: '#/components/schemas/Span'}]}
    Use:
      type: object
      allOf: [{$ref: '#/components/schemas/Sides'}]
      required: [beside, alike]
      properties:
        beside: {type: string, description: The name beside the change}
        alike: {type: integer, description: How many places have that name beside them}
    Span:
      type: object
      required: [file, path, offset, rows, line]
      properties:
        file: {type: integer}
        path: {type: string}
        offset: {type: integer, format: int64}
        rows: {type: integer, format: int64}
        line: {type: integer, format: int64}
    Edit:
      type: object
      allOf: [{$ref: '#/components/schemas/Span'}]
      required: [deleted, added, pattern, near, example, generated, hinted, moved, left]
      properties:
        deleted: {type: integer, format: int64}
        added: {type: integer, format: int64}
        pattern: {type: integer, nullable: true, description: Null for a unique edit}
        near: {type: integer, nullable: true, description: The pattern that it nearly matches}
        example: {type: boolean}
        generated: {type: boolean}
        hinted: {type: boolean}
        moved: {type: integer, format: int64}
        left: {type: integer, format: int64}
    Pattern:
      type: object
      required: [index, id, label, kind, count, files, lines, near, rule, uses, example, shown]
      properties:
        index: {type: integer}
        id: {type: string, description: The same in every review}
        label: {type: string}
        kind: {type: string, enum: [tokens, whitespace, significant_whitespace]}
        rule: {type: string, enum: [formatting, imports, rename, rewrite]}
        uses: {type: integer, description: All places where it applies}
        count: {type: integer, description: The whole edits that are listed under it}
        files: {type: integer}
        lines: {type: integer, format: int64}
        near: {type: integer, description: How many unique edits nearly match it}
        example: {$ref: '#/components/schemas/Edit'}
        shown: {$ref: '#/components/schemas/Sides'}
    Move:
      type: object
      required: [index, from, to, edited]
      properties:
        index: {type: integer}
        from: {$ref: '#/components/schemas/Span'}
        to: {$ref: '#/components/schemas/Span'}
        edited: {type: integer}
    Hint:
      type: object
      required: [rule, reason, file, path, offset, side, line]
      properties:
        rule: {type: string}
        reason: {type: string}
        file: {type: integer}
        path: {type: string}
        offset: {type: integer, format: int64, nullable: true, description: Null for a whole file}
        side: {type: string, enum: [before, after], nullable: true}
        line: {type: integer, format: int64, nullable: true, description: "On that side. Null for a whole file"}
    CheckFinding:
      type: object
      required: [rule, path, side, line, reason, fails, file, offset]
      properties:
        rule: {type: string}
        path: {type: string, description: Empty for the whole change}
        side: {type: string, enum: [before, after]}
        line: {type: integer, format: int64, nullable: true, description: "On that side. Null for a whole file"}
        reason: {type: string}
        fails: {type: boolean}
        file: {type: integer, nullable: true}
        offset: {type: integer, format: int64, nullable: true}
        exception:
          type: object
          description: The line of .quire-exceptions that covers it
          required: [line, reason]
          properties:
            line: {type: integer}
            reason: {type: string}
    Findings:
      type: object
      required: [totals, findings, excepted, exceptions_error, next_cursor]
      properties:
        totals:
          type: object
          required: [findings, failing, excepted]
          properties:
            findings: {type: integer, description: "With the failing ones, but not the excepted"}
            failing: {type: integer}
            excepted: {type: integer}
        findings: {type: array, items: {$ref: '#/components/schemas/CheckFinding'}}
        excepted: {type: array, items: {$ref: '#/components/schemas/CheckFinding'}}
        exceptions_error: {type: string, description: "What is wrong with .quire-exceptions, or empty"}
        next_cursor: {type: string, nullable: true}
    Folder:
      type: object
      required: [index, path, files, first_file, folders, lines, left]
      properties:
        index: {type: integer}
        path: {type: string}
        files: {type: integer}
        first_file: {type: integer}
        folders: {type: integer}
        lines: {$ref: '#/components/schemas/LineTotals'}
        left: {type: integer, format: int64}
    Patterns:
      type: object
      required: [edits, totals, to_read, patterns, unique, moves, hints, folders, next_cursor]
      properties:
        edits: {type: integer}
        totals: {$ref: '#/components/schemas/Overview'}
        to_read: {type: array, items: {$ref: '#/components/schemas/ToRead'}, description: "Every line left to read, most pressing first"}
        patterns: {type: array, items: {$ref: '#/components/schemas/Pattern'}}
        unique: {type: array, items: {$ref: '#/components/schemas/Edit'}}
        moves: {type: array, items: {$ref: '#/components/schemas/Move'}}
        hints: {type: array, items: {$ref: '#/components/schemas/Hint'}}
        folders: {type: array, items: {$ref: '#/components/schemas/Folder'}}
        next_cursor: {type: string, nullable: true}
    PackageCounts:
      type: object
      required: [added, removed, changed, concerns, other]
      properties:
        added: {type: integer}
        removed: {type: integer}
        changed: {type: integer}
        concerns: {type: integer, description: Packages with at least one concern}
        other: {type: integer, description: Changes that no package shows}
    Lockfile:
      allOf:
        - $ref: '#/components/schemas/PackageCounts'
        - type: object
          required: [path, file, format, unread, other_changes, summary, notes]
          properties:
            path: {type: string}
            file: {type: integer}
            format: {type: string, description: "npm, pnpm, yarn, go.mod, go.sum, cargo, uv or poetry. Empty for any other"}
            unread: {type: string, description: "Why its packages are not listed, or empty"}
            other_changes:
              type: array
              items:
                type: object
                required: [field, count, examples]
                properties:
                  field: {type: string}
                  count: {type: integer}
                  examples: {type: array, items: {type: string}}
            summary: {type: string}
            notes: {type: array, items: {type: string}}
    Package:
      type: object
      required: [path, file, name, change, before, after, direct, details, concerns]
      properties:
        path: {type: string, description: Its lockfile}
        file: {type: integer}
        name: {type: string}
        change: {type: string, enum: [added, removed, changed]}
        before: {type: array, items: {type: string}, description: "All its versions, from the lowest up"}
        after: {type: array, items: {type: string}}
        direct: {type: boolean, nullable: true, description: Null where it cannot be known}
        details: {type: array, items: {type: string}}
        concerns:
          type: array
          items:
            type: object
            required: [kind, reason]
            properties:
              kind: {type: string, enum: [checksum, source, install_script, downgrade, unordered, major]}
              reason: {type: string}
    Dependencies:
      type: object
      required: [totals, lockfiles, packages, limits, next_cursor]
      properties:
        totals:
          allOf:
            - $ref: '#/components/schemas/PackageCounts'
            - type: object
              required: [lockfiles, unread]
              properties:
                lockfiles: {type: integer}
                unread: {type: integer}
        lockfiles: {type: array, items: {$ref: '#/components/schemas/Lockfile'}}
        packages: {type: array, items: {$ref: '#/components/schemas/Package'}, description: Those with concerns first}
        limits: {type: array, items: {type: string}, description: A sentence for each cap that was reached}
        next_cursor: {type: string, nullable: true}
    Places:
      type: object
      required: [places, total, next_cursor]
      properties:
        places: {type: array, items: {$ref: '#/components/schemas/Edit'}}
        total: {type: integer}
        next_cursor: {type: string, nullable: true}
    Uses:
      type: object
      required: [uses, total, next_cursor]
      properties:
        uses: {type: array, items: {$ref: '#/components/schemas/Use'}}
        total: {type: integer}
        next_cursor: {type: string, nullable: true}
    Location:
      type: object
      properties:
        view: {type: string}
        path: {type: string, description: "Without it or file, the whole review"}
        file: {type: integer, nullable: true}
        side: {type: string, enum: [before, after, '']}
        line: {type: integer, format: int64, description: "Without it, the whole file"}
        end_line: {type: integer, format: int64, description: Included}
    Place:
      type: object
      allOf: [{$ref: '#/components/schemas/Location'}]
      required: [offset, end_offset, outside]
      properties:
        offset: {type: integer, format: int64}
        end_offset: {type: integer, format: int64}
        outside: {type: boolean, description: "The lines lie outside every hunk, and the rows are the nearest"}
    QuotedLine:
      type: object
      required: [line, kind, text]
      properties:
        line: {type: integer, format: int64}
        kind: {type: string, enum: [added, deleted, context]}
        text: {type: string}
    Author:
      type: object
      required: [kind, name]
      properties:
        kind: {type: string, enum: [owner, guest, agent]}
        name: {type: string}
    Attachment:
      type: object
      required: [id, name, mime_type, size, url, image]
      properties:
        id: {type: string}
        name: {type: string}
        mime_type: {type: string}
        size: {type: integer, format: int64}
        url: {type: string}
        image: {type: boolean}
    Comment:
      type: object
      required: [id, thread, author, version, mine, body, html, state, attachments, created_at, edited_at, deleted]
      properties:
        id: {type: string}
        thread: {type: string}
        author: {$ref: '#/components/schemas/Author'}
        version: {type: integer, format: int64, description: Rises with each edit}
        mine: {type: boolean}
        body: {type: string, description: Markdown}
        html: {type: string}
        state: {$ref: '#/components/schemas/State'}
        attachments: {type: array, items: {$ref: '#/components/schemas/Attachment'}}
        created_at: {type: string, format: date-time}
        edited_at: {type: string, format: date-time, nullable: true}
        deleted: {type: boolean}
        verdict: {$ref: '#/components/schemas/Verdict'}
    State: {type: string, enum: [draft, held, declined, queued, sent, delivered, answered, posted]}
    CreatedComment:
      type: object
      allOf: [{$ref: '#/components/schemas/Comment'}, {$ref: '#/components/schemas/Location'}]
    Thread:
      type: object
      required: [id, review, origin, quote, place, outdated, resolved, comments]
      properties:
        id: {type: string, description: That of its first comment}
        review: {type: string}
        origin: {$ref: '#/components/schemas/Location'}
        commit: {type: string, description: "The commit of a range that it was begun on, whose lines origin counts"}
        quote: {type: array, items: {$ref: '#/components/schemas/QuotedLine'}}
        place: {allOf: [{$ref: '#/components/schemas/Place'}], nullable: true, description: Null if this view does not show it}
        outdated: {type: boolean}
        resolved: {type: boolean}
        comments: {type: array, items: {$ref: '#/components/schemas/Comment'}}
    Commits:
      type: object
      required: [commits, total, note]
      properties:
        commits: {type: array, items: {$ref: '#/components/schemas/RangeCommit'}, description: "The last 250, each after its parents"}
        total: {type: integer}
        note: {type: string, description: "Why the commits together are not the whole change, or nothing"}
    RangeCommit:
      type: object
      required: [id, parents, author, date, message]
      properties:
        id: {type: string}
        parents: {type: array, items: {type: string}}
        author: {type: string}
        date: {type: string, format: date-time}
        message: {type: string}
    Threads:
      type: object
      required: [threads, total, next_cursor]
      properties:
        threads: {type: array, items: {$ref: '#/components/schemas/Thread'}}
        total: {type: integer}
        next_cursor: {type: string, nullable: true}
    NewComment:
      type: object
      allOf: [{$ref: '#/components/schemas/Location'}]
      properties:
        reply_to: {type: string}
        body: {type: string, description: "Markdown, up to 64 KiB"}
        attachments: {type: array, items: {type: string}, description: Ids}
    CommentChange:
      type: object
      properties:
        body: {type: string}
        attachments: {type: array, items: {type: string}}
    Sending:
      type: object
      properties:
        when: {type: string, enum: [now, queue]}
        version: {type: integer, format: int64, description: Forward only this version}
        drafts: {type: integer, description: Send only if the caller has just so many drafts}
    Outbox:
      type: object
      required: [drafts, later, recipient]
      properties:
        drafts: {type: integer}
        later: {type: integer, description: Those of them whose threads began in later turns}
        recipient: {type: string, enum: [agent, owner, command, ended, nobody, forge]}
        awaited: {type: string, description: "The id of the revision that a waiting command showed, if that is not this one"}
    Declining:
      type: object
      properties:
        version: {type: integer, format: int64, description: Decline only this version}
    Sent:
      type: object
      required: [count, state]
      properties:
        count: {type: integer}
        state: {$ref: '#/components/schemas/State'}
    Verdict: {type: string, enum: [approved, changes_requested, commented], description: On the comment that ended a review}
    Submission:
      type: object
      required: [verdict]
      properties:
        verdict: {$ref: '#/components/schemas/Verdict'}
        body: {type: string, description: "The summary, in Markdown"}
        drafts: {type: integer, description: "Submit only if the caller has just so many drafts, or else answer 409 drafts_changed"}
    Submitted:
      type: object
      allOf: [{$ref: '#/components/schemas/Sent'}]
      required: [verdict, comment]
      description: count is the number of drafts that went with the verdict, and 0 for a repeat
      properties:
        verdict: {$ref: '#/components/schemas/Verdict'}
        comment: {type: string, description: The id of the comment that holds the verdict and its summary}
        posted:
          type: object
          description: For a pull request, where the review and each thread's drafts went
          required: [url, placements, lines_refused]
          properties:
            url: {type: string}
            lines_refused: {type: boolean, description: "The forge refused the lines of some comment, so all went into the body"}
            placements:
              type: array
              items:
                type: object
                required: [thread, to, notes]
                properties:
                  thread: {type: string}
                  to: {type: string, enum: [lines, thread, body]}
                  notes: {type: array, items: {type: string}, description: "Why they went into the body, and what the forge did not take"}
    GivenVerdict:
      type: object
      required: [verdict, author, comment, review, created_at, stale]
      properties:
        verdict: {$ref: '#/components/schemas/Verdict'}
        author: {$ref: '#/components/schemas/Author'}
        comment: {type: string}
        review: {type: string, description: The turn or revision that it was given on}
        revision: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
        stale: {type: boolean, description: The latest turn or revision has other code}
    SeriesList:
      type: object
      required: [series]
      properties:
        series:
          type: array
          items:
            type: object
            required: [latest, open_threads]
            properties:
              latest: {$ref: '#/components/schemas/Review'}
              open_threads: {type: integer}
    CommentsFile:
      type: object
      required: [quire_comments]
      properties:
        quire_comments: {type: integer, description: "The version, 1"}
        review: {$ref: '#/components/schemas/SavedReview'}
        comments: {type: array, items: {$ref: '#/components/schemas/SavedComment'}}
        resolutions: {type: array, items: {$ref: '#/components/schemas/SavedResolution'}}
    SavedReview:
      type: object
      properties:
        id: {type: string}
        title: {type: string}
        views: {type: array, items: {$ref: '#/components/schemas/SavedView'}}
    SavedView:
      type: object
      allOf: [{$ref: '#/components/schemas/Totals'}]
      required: [name, digest]
      properties:
        name: {type: string}
        digest: {type: string}
    SavedComment:
      type: object
      required: [id, body]
      properties:
        id: {type: string}
        author: {type: string}
        reply_to: {type: string}
        place: {allOf: [{$ref: '#/components/schemas/Place'}], nullable: true}
        quote: {type: array, items: {$ref: '#/components/schemas/QuotedLine'}}
        body: {type: string}
        revision: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
    SavedResolution:
      type: object
      required: [id, thread]
      properties:
        id: {type: string}
        thread: {type: string}
        resolved: {type: boolean}
        revision: {type: integer, format: int64}
    Imported:
      type: object
      required: [review, url, imported, skipped, resolved]
      properties:
        review: {type: string}
        url: {type: string}
        imported: {type: integer}
        skipped: {type: integer}
        resolved: {type: integer}
    Receipt:
      type: object
      required: [id, version]
      properties:
        id: {type: string}
        version: {type: integer, format: int64}
    Remark:
      type: object
      allOf: [{$ref: '#/components/schemas/Receipt'}, {$ref: '#/components/schemas/Location'}]
      required: [thread, review, url, repository, outdated, quote, author, body, attachments, earlier]
      properties:
        thread: {type: string}
        review: {type: string}
        url: {type: string}
        repository: {type: string}
        commit: {type: string, description: "The commit whose lines the location counts, if the latest code does not show them"}
        outdated: {type: boolean, description: "The quoted lines no longer stand in the code, and the location is where they stood in the review. A verdict is stale"}
        quote: {type: array, items: {$ref: '#/components/schemas/QuotedLine'}}
        author: {$ref: '#/components/schemas/Author'}
        body: {type: string}
        attachments: {type: array, items: {$ref: '#/components/schemas/Attachment'}}
        earlier: {type: array, items: {$ref: '#/components/schemas/EarlierComment'}}
        verdict: {$ref: '#/components/schemas/Verdict'}
    EarlierComment:
      type: object
      required: [author, body]
      properties:
        author: {$ref: '#/components/schemas/Author'}
        body: {type: string}
    Feedback:
      type: object
      required: [comments, remaining, sent]
      properties:
        comments: {type: array, items: {$ref: '#/components/schemas/Remark'}}
        remaining: {type: integer}
        sent: {type: boolean, description: A batch was sent during the wait}
    Confirmation:
      type: object
      required: [receipts]
      properties:
        room: {type: string}
        agent: {type: string}
        review: {type: string, description: Instead of room and agent}
        receipts: {type: array, items: {$ref: '#/components/schemas/Receipt'}}
    AgentComment:
      type: object
      allOf: [{$ref: '#/components/schemas/Location'}]
      properties:
        room: {type: string}
        agent: {type: string}
        review: {type: string, description: "The agent's latest by default"}
        reply_to: {type: string}
        body: {type: string}
        resolved: {type: boolean, nullable: true}
        attachments: {type: array, items: {$ref: '#/components/schemas/InlineAttachment'}}
        idempotency_key: {type: string}
    InlineAttachment:
      type: object
      required: [data_base64]
      properties:
        name: {type: string}
        mime_type: {type: string}
        data_base64: {type: string, format: byte}
    UploadRequest:
      type: object
      required: [idempotency_key, sha256, parts]
      properties:
        room: {type: string}
        agent: {type: string}
        repository: {type: string}
        summary: {type: string}
        idempotency_key: {type: string}
        sha256: {type: string, description: "Of all parts together, in hex"}
        parts: {type: integer, description: "Up to 4,096"}
    Upload:
      type: object
      allOf: [{$ref: '#/components/schemas/UploadRequest'}]
      required: [id, received, updated_at, review]
      properties:
        id: {type: string}
        received: {type: array, items: {type: integer}}
        updated_at: {type: string, format: date-time}
        review: {allOf: [{$ref: '#/components/schemas/Published'}], nullable: true, description: Set once it is complete}
    Room:
      type: object
      required: [name, url, archived, active_at]
      properties:
        name: {type: string}
        url: {type: string}
        archived: {type: boolean}
        active_at: {type: string, format: date-time}
    Rooms:
      type: object
      required: [rooms]
      properties:
        rooms: {type: array, items: {$ref: '#/components/schemas/Room'}}
    Workspace:
      type: object
      required: [room, agent, repository, turns, unseen, latest]
      properties:
        room: {type: string}
        agent: {type: string}
        repository: {type: string}
        turns: {type: integer}
        unseen: {type: integer, description: Among the last 100 turns}
        latest: {allOf: [{$ref: '#/components/schemas/Review'}], nullable: true}
    Workspaces:
      type: object
      required: [workspaces]
      properties:
        workspaces: {type: array, items: {$ref: '#/components/schemas/Workspace'}}
    Digest:
      type: object
      required: [room, period, since, agents]
      properties:
        room: {type: string}
        period: {type: string, enum: [day, week]}
        since: {type: string, format: date-time}
        agents: {type: array, items: {$ref: '#/components/schemas/AgentDigest'}}
    AgentDigest:
      type: object
      allOf: [{$ref: '#/components/schemas/Totals'}]
      required: [agent, turns, latest]
      properties:
        agent: {type: string}
        turns: {type: integer}
        latest: {type: array, items: {$ref: '#/components/schemas/Review'}}
    Event:
      type: object
      required: [id, type, room, at]
      properties:
        id: {type: integer, format: int64}
        type: {type: string, enum: [review.published, review.analysed, review.purged, review.deleted, upload.changed, room.archived, room.unarchived, composite.changed, token.revoked, comment.changed, feedback.sent, draft.changed]}
        room: {type: string}
        review: {type: string}
        thread: {type: string}
        at: {type: string, format: date-time}
    Composite:
      type: object
      required: [room, name, purpose, url, members]
      properties:
        room: {type: string}
        name: {type: string}
        purpose: {type: string}
        url: {type: string}
        members: {type: array, items: {$ref: '#/components/schemas/Member'}}
    Member:
      type: object
      allOf: [{$ref: '#/components/schemas/Workspace'}]
      required: [name, purpose]
      properties:
        name: {type: string}
        purpose: {type: string}
    Composites:
      type: object
      required: [composites]
      properties:
        composites: {type: array, items: {$ref: '#/components/schemas/Composite'}}
    CompositeChange:
      type: object
      properties:
        name: {type: string}
        purpose: {type: string}
    MemberChange:
      type: object
      allOf: [{$ref: '#/components/schemas/CompositeChange'}]
      properties:
        room: {type: string, description: "The composite's by default"}
        agent: {type: string}
        repository: {type: string, description: "The agent's only one by default"}
    Caller:
      type: object
      required: [id, role, room, agent, name]
      properties:
        id: {type: string}
        role: {type: string, enum: [read, comment, publish, owner]}
        room: {type: string, description: Empty for the owner}
        agent: {type: string}
        name: {type: string}
    TokenRequest:
      type: object
      required: [room, role]
      properties:
        room: {type: string}
        role: {type: string, enum: [read, comment, publish]}
        agent: {type: string, description: The only agent that it may publish as}
        name: {type: string}
        expires_at: {type: string, format: date-time, nullable: true}
    Token:
      type: object
      allOf: [{$ref: '#/components/schemas/TokenRequest'}]
      required: [id, created_at, revoked_at]
      properties:
        id: {type: string}
        created_at: {type: string, format: date-time}
        revoked_at: {type: string, format: date-time, nullable: true}
        token: {type: string, description: "The secret, sent only once"}
        url: {type: string, description: "A link that signs in, sent only once"}
    Tokens:
      type: object
      required: [tokens]
      properties:
        tokens: {type: array, items: {$ref: '#/components/schemas/Token'}}
    Collected:
      type: object
      required: [removed_blobs]
      properties:
        removed_blobs: {type: integer}
