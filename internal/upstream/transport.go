package upstream

import (
	"context"
	"net"
	"net/http"
)

// Transport returns one whose connections end in the stand-in, but for those to other
// servers on loopback. Unlike the stand-in itself, it can take the place of
// http.DefaultTransport for code that asserts that one's type, or clones it.
func (in *StandIn) Transport() *http.Transport {
	connect := func(origin string) net.Conn {
		client, server := net.Pipe()
		in.serveConnection(server, origin)
		return client
	}
	return &http.Transport{
		DialTLSContext: func(_ context.Context, _, address string) (net.Conn, error) {
			return connect(originOf("https", address)), nil
		},
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			origin := originOf("http", address)
			if in.sites[origin] == nil && (&site{origin: origin}).onLoopback() {
				return new(net.Dialer).DialContext(ctx, network, address)
			}
			return connect(origin), nil
		},
	}
}
