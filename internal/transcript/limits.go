package transcript

import "github.com/winnow/winnow/internal/source"

// overLimit is what a Builder panics with, since readers have no errors to return and must not go on.
type overLimit struct{ err error }

// RecoverLimit, deferred around the use of Builders, sets *err if a history had too many messages or blocks.
func RecoverLimit(err *error) {
	switch cause := recover().(type) {
	case nil:
	case overLimit:
		*err = cause.err
	default:
		panic(cause)
	}
}

func (b *Builder) checkLimit(count, line int, parts string) {
	if limit := b.Source.MaxParts(); count > limit {
		panic(overLimit{source.TooMany(line, limit, parts)})
	}
}
