package capture

import (
	"context"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/core"
)

func TestHungCoreToolIsShownWhereItWaits(t *testing.T) {
	t.Parallel()
	server := sdkServer(nil)
	err := core.Registrar[any]{}.Register(server, &core.Tool[struct{}, core.NoOutput, any]{
		Name: "hang", Hints: core.ReadOnly,
		Run: func(context.Context, any, struct{}) (core.Result[core.NoOutput], error) {
			<-t.Context().Done()
			return core.Result[core.NoOutput]{}, nil
		},
	})
	equal(t, err, nil)
	session := open(t, inMemory(server), Options{Timeout: time.Second})
	contains(t, callTool(t, session, "hang", "").Failure, "It is still at:", "core_test.go")
}
