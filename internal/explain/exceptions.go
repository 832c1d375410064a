package explain

// MaxExceptionsBytes is the size of the largest list of exceptions for a check.
const MaxExceptionsBytes = 64 << 10

// ExceptionsName names the extension that holds the list of exceptions as it was at a patch's base.
func ExceptionsName(patch int) string { return GatheredName(patch, "exceptions") }
