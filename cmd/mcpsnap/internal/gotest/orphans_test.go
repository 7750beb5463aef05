package gotest

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/store"
)

func TestMayOwn(t *testing.T) {
	for _, test := range []string{"TestServer", "Test_server", "TestÉté", "Test" + strings.Repeat("Long", 30)} {
		for _, subtest := range []string{"", ".admin", ".a#01", ".é"} {
			if folder := store.SafeName(test + subtest); !mayOwn(test, folder) {
				t.Errorf("%s does not own %s", test, folder)
			}
		}
	}
	for _, folder := range []string{"TestServerAdmin", "TestServe", "TestOther.TestServer", store.SafeName("TestOther.é")} {
		if mayOwn("TestServer", folder) {
			t.Errorf("TestServer owns %s", folder)
		}
	}
}
