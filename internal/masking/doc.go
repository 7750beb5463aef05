// Package masking replaces the values in a server's answers that change from run
// to run, and finds the masks that an answer still needs.
//
// With the masks {Path: "notes[].id"} and {Unordered: "notes"}, these two runs
//
//	{"notes": [{"id": "k7f3", "text": "b"}, {"id": "p2c4", "text": "a"}]}   "Newest is k7f3."
//	{"notes": [{"id": "x9d1", "text": "a"}, {"id": "m5e8", "text": "b"}]}   "Newest is m5e8."
//
// must give one golden:
//
//	{"notes": [{"id": "<id-1>", "text": "a"}, {"id": "<id-2>", "text": "b"}]}   "Newest is <id-2>."
//
// The golden still shows which note is the newest. That is the aim throughout: hide
// what is chance, and keep all else, such as a value's type and which ids are equal.
// So nothing in the output may depend on a masked value, or on an order that the
// user has called unordered.
//
// # Applying masks
//
// An answer is an object of "result" or "error", and perhaps "questions". It
// becomes a tree (tree.go) in which JSON inside a string is parsed too, and a text
// block that repeats structuredContent shares its nodes. One path (path.go) thus
// reaches the data however the server sends it. [Apply] then makes three passes
// over the answers of all calls:
//
//  1. Find (apply.go). Each mask marks the nodes, or the pieces of text, that it
//     matches. Every id becomes a symbol, one for each distinct value.
//  2. Find quotes (quote.go). The values just found are looked for in other text,
//     as in "Newest is k7f3.". This comes second because an answer may quote an id
//     that only a later one has at the masked path.
//  3. Sort and number (number.go). Ids are numbered in the order in which a reader
//     meets them, so unordered lists are sorted first, by their masked content.
//     Entries that then look alike are told apart by where else their ids occur
//     (colour.go), and last by their types.
//
// Names, numbers and order are all recorded in users' goldens. A change to any of
// them needs a new format, and a way to compare with the old: see [Untyped].
//
// # Finding masks
//
// An [Adviser] is given an answer and its repeat. It does not pair up their
// values, as lists may come in any order. It adds up the hashes of the values at
// each path (tally.go), and a path whose two sums differ needs a mask. The kinds of
// mask are tried from the narrowest to the widest (differences.go, words.go). After
// each, the masks so far are really applied, until the answers are equal; then
// those that later ones made needless are dropped (suggest.go). Advice is thus
// known to work. Values that a repeat cannot expose, such as the time of day, are
// found by their looks (clocks.go).
package masking
