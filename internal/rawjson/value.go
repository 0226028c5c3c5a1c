package rawjson

import (
	"bytes"
	"iter"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Missing is that of the zero Value.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Object
	Array
)

// Value is one value of a Doc. The zero Value is missing, and every method is
// safe on it, so that lookups can be chained.
type Value struct {
	doc *Doc
	i   int32
}

// Kind is the value's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Missing
	}
	switch v.doc.src[v.doc.nodes[v.i].start] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return Array
	}
	return Number
}

// Given reports whether the value is there and is not null.
func (v Value) Given() bool { return v.Kind() > Null }

// Filled reports whether the value is given and is not "", [] or {}.
func (v Value) Filled() bool {
	if kind := v.Kind(); kind >= Object {
		return v.doc.nodes[v.i].next > v.i+1
	}
	return v.Given() && string(v.Raw()) != `""`
}

// Span is where the value lies in the text.
func (v Value) Span() (start, end int) {
	if v.doc == nil {
		return 0, 0
	}
	n := &v.doc.nodes[v.i]
	return int(n.start), int(n.end)
}

// Raw is the value as it was written.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	start, end := v.Span()
	return v.doc.src[start:end]
}

// Member is the value as it was written, with the name before it if it has one.
func (v Value) Member() []byte {
	if v.doc == nil || v.doc.nodes[v.i].key == 0 {
		return v.Raw()
	}
	return v.doc.src[v.doc.nodes[v.i].key-1 : v.doc.nodes[v.i].end]
}

// Key is the unescaped name of the member that this value is, if it is one.
func (v Value) Key() []byte {
	if v.doc == nil {
		return nil
	}
	n := &v.doc.nodes[v.i]
	if n.keyEscaped {
		return unquote(v.doc.src[n.key-1 : n.keyEnd+1])
	}
	return v.doc.src[n.key:n.keyEnd]
}

// Bytes is the unescaped content of a string, and nil for any other value.
func (v Value) Bytes() []byte {
	if v.Kind() != String {
		return nil
	}
	raw := v.Raw()
	if bytes.IndexByte(raw, '\\') >= 0 {
		return unquote(raw)
	}
	return raw[1 : len(raw)-1]
}

// Text is Bytes as a string.
func (v Value) Text() string { return string(v.Bytes()) }

// Is reports whether the value is the string s.
func (v Value) Is(s string) bool { return string(v.Bytes()) == s && v.Kind() == String }

// True reports whether the value is true.
func (v Value) True() bool { return string(v.Raw()) == "true" }

// Each yields an object's members or an array's items.
func (v Value) Each() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.doc == nil {
			return
		}
		nodes := v.doc.nodes
		for i := v.i + 1; i < nodes[v.i].next; i = nodes[i].next {
			if !yield(Value{v.doc, i}) {
				return
			}
		}
	}
}

// Len is how many members or items Each yields.
func (v Value) Len() (n int) {
	for range v.Each() {
		n++
	}
	return n
}

// Get is the first member with that name.
func (v Value) Get(name string) Value {
	for member := range v.Each() {
		if n := &v.doc.nodes[member.i]; (int(n.keyEnd-n.key) == len(name) || n.keyEscaped) && string(member.Key()) == name {
			return member
		}
	}
	return Value{}
}

// Walk visits the value and all that it holds, in order. It does not enter a
// value for which visit returns false.
func (v Value) Walk(visit func(Value) bool) {
	if v.doc == nil {
		return
	}
	nodes := v.doc.nodes
	for i := v.i; i < nodes[v.i].next; {
		if visit(Value{v.doc, i}) {
			i++
		} else {
			i = nodes[i].next
		}
	}
}
