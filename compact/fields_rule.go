package compact

// FieldRule says which fields of the JSON in some tools' results stay.
type FieldRule struct {
	// Tool is a tool's name, in which * and ? are wildcards. Rules that cover the same tool add up.
	Tool string
	// Keep, unless it is empty, lists the only fields that stay, and Drop lists
	// fields that go. Both hold gjson paths, which go through arrays by themselves.
	Keep, Drop []string
}
