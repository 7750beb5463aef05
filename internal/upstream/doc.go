// Package upstream records and replays the HTTP traffic between a server and the
// APIs that it wraps.
//
// A [StandIn] takes the place of those APIs. A server reaches it at a loopback
// address, through its RoundTrip method or through its proxy. What it answers is
// up to the current [Session], which is told what the server is busy with:
//
//	standIn, _ := upstream.New(map[string]string{"api": "https://api.example.com"})
//	session, _ := standIn.Begin(upstream.Options{Steps: steps})
//	// start the server: this is step 0
//	session.Leave()
//	session.Enter(1)
//	// make the first sample call
//	session.Leave()
//	traffic := session.End()
//
// Every request is first put in the form that a recording has: names in place of
// addresses and credentials, no noise, and the user's masks applied. Requests are
// matched in that form, so a placeholder matches the credential that it stands for.
//
// Only a step that is marked Record reaches a real API. Between steps, and after
// the last, requests are answered from the recordings and leave no trace.
package upstream
