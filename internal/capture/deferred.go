package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// This file runs a call as what the protocol calls a task: the server answers
// with a handle, and the client comes back for the result.

const (
	tasksExtension = "io.modelcontextprotocol/tasks"
	// longestPause is that between two polls, unless the server names its own.
	longestPause = 250 * time.Millisecond
)

// needsLegacyTask reports whether, on 2025-11-25, the tool can only be run as a task.
func (c *calling) needsLegacyTask() bool {
	return !modern(c.protocol) && c.declares("tasks") &&
		jsonv.Of(c.Session.capabilities).Get("tasks").Get("requests").Get("tools").Get("call") != nil &&
		jsonv.Of(c.call.tool).Get("execution").Get("taskSupport").Text() == "required"
}

// runLegacyTask needs no polling: tasks/result waits for the end, and brings
// the task's questions meanwhile.
func (c *calling) runLegacyTask(ctx context.Context) (json.RawMessage, error) {
	r, err := c.send(ctx, `"task":{}`)
	if id := jsonv.Of(r.raw).Get("task").Get("taskId"); id != nil {
		r, err = c.aboutTask(ctx, "tasks/result", id)
	}
	return r.raw, err
}

// takeUpTasks declares the extension for the rest of the call, if err says that
// the server needs it and it is not declared yet.
func (c *calling) takeUpTasks(err error) bool {
	refusal, ok := answered(err)
	if !ok || refusal.code != mcp.CodeMissingRequiredClientCapabilities {
		return false
	}
	declared := jsonv.Of(c.capabilities)
	extensions := cmp.Or(declared.Get("extensions"), jsonv.NewObject())
	needed := jsonv.Of(refusal.raw).Get("data").Get("requiredCapabilities").Get("extensions").Get(tasksExtension)
	if needed == nil || extensions.Get(tasksExtension) != nil {
		return false
	}
	c.capabilities = declared.With("extensions", extensions.With(tasksExtension, jsonv.NewObject())).Raw()
	return true
}

// followTask polls a task of the extension until it has ended.
func (c *calling) followTask(ctx context.Context, created *jsonv.Value) (json.RawMessage, error) {
	id, seen := created.Get("taskId"), map[string]bool{}
	for round := 1; ; round++ {
		r, err := c.aboutTask(ctx, "tasks/get", id)
		if err != nil {
			return nil, err
		}
		task := jsonv.Of(r.raw)
		switch status := task.Get("status").Text(); {
		case status == "completed" && task.Get("result") != nil:
			return task.Get("result").Raw(), nil
		case status == "failed" && task.Get("error") != nil:
			return nil, c.conn.redact.rpcError(task.Get("error").Raw())
		case status == "input_required":
			if err := c.answerTask(ctx, id, task.Get("inputRequests"), seen); err != nil {
				return nil, err
			}
		case status != "working":
			return nil, errors.New("the task ended without a result: " + c.conn.redact.excerpt(r.raw))
		}
		pause := min(time.Duration(round)*pollInterval, longestPause)
		if ms, err := strconv.Atoi(task.Get("pollIntervalMs").String()); err == nil && ms > 0 {
			pause = min(time.Duration(ms)*time.Millisecond, c.patience())
		}
		if within(pause, ctx.Done()) {
			return nil, withDetail(stopped(ctx), "The call's task was still running.")
		}
	}
}

// answerTask answers those of a task's questions that it has not seen, since a
// poll may still show one whose answer is on its way.
func (c *calling) answerTask(ctx context.Context, id, requests *jsonv.Value, seen map[string]bool) error {
	var fresh []jsonv.Member
	for _, m := range requests.Members() {
		if !seen[m.Key] {
			fresh, seen[m.Key] = append(fresh, m), true
		}
	}
	responses, ok := c.conn.client.answerAll(jsonv.NewObject(fresh...))
	if !ok {
		return errors.New("the call's task waits for the answer to a question, and the call has none")
	}
	if responses == nil {
		return nil
	}
	_, err := c.aboutTask(ctx, "tasks/update", id, param("inputResponses", responses.Raw()))
	return err
}

func (c *calling) aboutTask(ctx context.Context, method string, id *jsonv.Value, params ...string) (result, error) {
	if id.Kind() != jsonv.String {
		return result{}, errors.New("the server made a task of the call, but gave it no taskId")
	}
	return c.request(ctx, &outgoing{method: method, call: &call{name: id.Text()}, capabilities: c.capabilities}, append(params, param("taskId", id.Raw()))...)
}
