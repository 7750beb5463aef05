// Package schemadiff tells how two JSON Schemas differ in meaning, and proves it
// with values. It knows nothing of MCP.
//
// Take an argument that goes from the first of these to the second:
//
//	{"type": ["string", "null"]}
//	{"anyOf": [{"$ref": "#/$defs/code"}, {"type": "null"}]}   code: {"type": "string", "maxLength": 3}
//
// Every line differs, yet there is one edit: it "now has maxLength 3", and "aaaa"
// proves that a caller can be hurt. Getting there takes three steps.
//
// # Reading
//
// The reader takes away spelling. All the subschemas that apply to one value are
// a term, and each of them is a part. The meaning of a term is its form: a list
// of shapes, any of which may admit the value. A shape is one JSON type with its
// constraints. $ref and allOf intersect shapes, and anyOf lists them, so both
// schemas above read as a string shape and a null shape.
//
// Reading stops at members and items. A shape only keeps what each part wrote for
// them, as a layer, and they become terms when they are asked for. That is why a
// recursive schema can be read. A keyword that cannot be folded into a shape, such
// as "not" or "if", stays on it as a condition. One that judges no value, such as
// a description, is a note. See reader.go, form.go, shape.go and keywords.go.
//
// # Comparing
//
// The comparer goes down both schemas at once. For two terms it reports the types
// that only one admits (union.go), and pairs the shapes of each type (pair.go,
// variant.go). For two shapes it goes keyword by keyword (number.go, text.go,
// array.go, object.go, maps.go, condition.go), which leads to the terms of their
// members. Each keyword asks the same question both ways: which values of this
// shape does the other's keyword refuse? The [Role] says which way does harm.
//
// The answer is an evidence. Nil is a proof that there are no such values, and is
// the only way to be called harmless: whatever cannot be shown safe counts as harm.
// Any other evidence is a lazy list of candidates, which grow into whole documents
// as the finding is passed up to the root.
//
// There are two comparers. The main one assumes what a Role says of writers and
// readers, and words its findings. The exact one assumes nothing, and only answers
// whether one shape includes another, as when a lost branch may live on in others.
//
// # Proving
//
// A keyword is judged by itself, so another may make up for it. [Difference.Prove]
// therefore tries the candidates on both whole schemas, and has the validator
// confirm the one that it shows. sample.go builds the values.
//
// # Changing it
//
// To support a keyword, read it in keywords.go, intersect it in meet, judge it in
// fits, and compare it in the file of its type. Leave out fits or meet, and the
// comparison is unsound. Add a case to the grade package's testdata/schemas.txt,
// and the keyword to generate_test.go, whose random edits are held against the
// validator. A loop whose length the schema decides must call spend (limits.go).
package schemadiff
