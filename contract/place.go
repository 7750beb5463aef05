package contract

// A Part is the piece of a tool or server that a finding or change is in.
type Part string

// The parts. The empty Part stands for a whole tool, or the whole server.
const (
	InInput        Part = "input"
	InOutput       Part = "output"
	InAnnotations  Part = "annotations"
	InDescription  Part = "description"
	InArguments    Part = "arguments" // of a sample call
	InResult       Part = "result"    // of a sample call
	InUpstream     Part = "upstream"  // the requests of a sample call, or of the start
	InServer       Part = "server"
	InInstructions Part = "instructions"
	InCapabilities Part = "capabilities"
	InPrompts      Part = "prompts"
	InResources    Part = "resources"
	InTemplates    Part = "templates"
)

// A Place is where in a server's contract something is.
type Place struct {
	// Tool is the tool's name, or the Name of a sample call. It is empty for
	// what belongs to the server as a whole.
	Tool string
	// Label is that of the sample call, for InArguments and InResult.
	Label string
	In    Part
	// Path is the way to a value as a person would write it, and is empty for
	// the root: notes[].due, labels.* or pair[0].
	Path string
	// Pointer is the JSON Pointer to the place inside the part's own document:
	// the tool, the call's {"arguments", "result"}, or the object that holds
	// the server's lists. It serves to find a line in a golden, and may be empty.
	Pointer string

	// File and Line give the place in a golden, where there is one.
	File string
	Line int
}

// Where joins the part and the path, as in "output notes[].due".
func (p Place) Where() string {
	if p.In == "" || p.Path == "" {
		return string(p.In) + p.Path
	}
	return string(p.In) + " " + p.Path
}

// Subject names the tool or the sample call, and is empty for the server.
func (p Place) Subject() string {
	return Call{Name: p.Tool, Label: p.Label}.ID()
}
