//go:build suite

package small

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

func TestSuite(t *testing.T) { mcptest.Suite(t, New) }
