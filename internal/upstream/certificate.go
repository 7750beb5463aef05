package upstream

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"
)

// newCertificates makes an authority, and with it one certificate for the given
// hosts. It returns the authority's own in PEM. The authority's key does not
// outlive the call, so nothing else can ever be signed with it.
func newCertificates(hosts []string) (root []byte, leaf tls.Certificate, err error) {
	rootKey, rootErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	leafKey, leafErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(rootErr, leafErr); err != nil {
		return nil, leaf, err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "mcpsnap, for one run"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}
	if root, err = x509.CreateCertificate(rand.Reader, authority, authority, rootKey.Public(), rootKey); err != nil {
		return nil, leaf, err
	}
	// Read back for its key identifier, which Python wants to find in the leaf.
	if authority, err = x509.ParseCertificate(root); err != nil {
		return nil, leaf, err
	}
	server := &x509.Certificate{
		Subject: pkix.Name{CommonName: "mcpsnap stand-in"}, NotBefore: from, NotAfter: until, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			server.IPAddresses = append(server.IPAddresses, ip)
		} else {
			server.DNSNames = append(server.DNSNames, host)
		}
	}
	signed, err := x509.CreateCertificate(rand.Reader, server, authority, leafKey.Public(), rootKey)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root}), tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: leafKey}, err
}
