package jsonspan

// Of returns the value that text is, and a missing one if it is not JSON.
func Of(text string) Value {
	v, _ := Parse([]byte(text), 0)
	return v
}

// GetAny returns the first of an object's named members that is not null.
func (v Value) GetAny(keys ...string) Value {
	for _, key := range keys {
		if member := v.Get(key); !member.IsNull() {
			return member
		}
	}
	return Value{}
}
