package small

import "testing"

func TestNew(t *testing.T) {
	if New() == nil {
		t.Error("there is no server")
	}
}
