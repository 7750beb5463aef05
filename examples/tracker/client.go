package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// A client speaks to the tracker's API.
type client struct {
	http           *http.Client
	baseURL, token string
}

// do sends a request, with in as its JSON body unless that is nil, and decodes the
// response into out.
func (c *client) do(ctx context.Context, method, path string, in, out any) error {
	var body io.Reader
	if in != nil {
		data, err := json.Marshal(in)
		if err != nil {
			return err
		}
		body = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // only read from
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("the tracker answered %s", response.Status)
	}
	return json.NewDecoder(response.Body).Decode(out)
}
