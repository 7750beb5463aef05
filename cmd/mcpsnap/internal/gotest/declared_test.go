package gotest

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/store"
)

func TestMayOwn(t *testing.T) {
	for _, name := range []string{"TestServer", "Test_server", "TestÉté", "Test" + strings.Repeat("Long", 30)} {
		for _, subtest := range []string{"", ".admin", ".a#01", ".é"} {
			if folder := store.SafeName(name + subtest); !(test{name: name}).mayOwn(folder) {
				t.Errorf("%s does not own %s", name, folder)
			}
		}
	}
	for _, folder := range []string{"TestServerAdmin", "TestServe", "TestOther.TestServer", store.SafeName("TestOther.é")} {
		if (test{name: "TestServer"}).mayOwn(folder) {
			t.Errorf("TestServer owns %s", folder)
		}
	}
}
