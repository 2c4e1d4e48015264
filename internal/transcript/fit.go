package transcript

import "github.com/winnow/winnow/internal/jsonspan"

// TypedShape is a shape whose body must keep its structure, and so cannot take just any text.
type TypedShape interface {
	Shape
	// Fit returns the nearest text that body can take.
	Fit(body jsonspan.Value, text string) string
}

// Fit returns new content as the block will hold it. For most blocks that is the content as it is.
func (t *Transcript) Fit(block int, with Rewrite) Rewrite {
	if shape, typed := t.Blocks[block].Shape.(TypedShape); typed {
		with.Text = shape.Fit(t.Source.Value(t.Blocks[block].Body), with.Text)
	}
	return with
}
