package compat

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// eachContent visits the content blocks of a result, and the contents of
// resources, whether read or embedded.
func (p *pass) eachContent(call *check.Call, visit func(v *jsonv.Value, place func(key string) contract.Place)) {
	if !p.unmasked(call) {
		return
	}
	at := func(v *jsonv.Value, keys ...string) {
		visit(v, func(key string) contract.Place { return call.Place(contract.InResult, append(keys, key)...) })
	}
	block := func(v *jsonv.Value, keys ...string) {
		at(v, keys...)
		if v.Get("resource") != nil {
			at(v.Get("resource"), append(keys, "resource")...)
		}
	}
	for _, list := range []string{"content", "contents"} {
		for i, v := range call.Result.Get(list).Items() {
			block(v, list, strconv.Itoa(i))
		}
	}
	for i, message := range call.Result.Get("messages").Items() {
		block(message.Get("content"), "messages", strconv.Itoa(i), "content")
	}
}

var mimeMismatch = &rule{
	Rule: contract.Rule{
		ID: "mime-mismatch", Check: checkName, Severity: failure,
		Reason: "The bytes of an image, a sound or a blob are not of the type that its mimeType gives.",
		Fix:    "Take mimeType from the bytes, and encode them as base64 once.",
		BySDK: contract.SDKFixes{
			Go:     "http.DetectContentType gives the type. go-sdk encodes Data itself, so give it the raw bytes.",
			Python: "Image(data=…) is labelled PNG unless you pass format=.",
		},
		Evidence: evidence{
			{Client: claude, Severity: failure, Effect: "refuses the request, and each later one of the conversation", Source: "AnimaApp/anima-sdk#84", Date: "2026-03-24"},
			{Client: anyClient, Severity: warning, Effect: "may open it with the wrong decoder", Source: specSource, Date: specDate},
		},
	},
	call: func(p *pass, call *check.Call) {
		p.eachContent(call, func(v *jsonv.Value, place func(string) contract.Place) {
			data, declared := v.Get("data").Text()+v.Get("blob").Text(), mediaType(v.Get("mimeType").Text())
			if data == "" {
				return
			}
			actual, decodes := sniff(data)
			switch at := place("mimeType"); {
			case !decodes, actual == declared: // result-shape reports what is not base64
			case hasSignature(actual) && (hasSignature(declared) || strings.HasPrefix(declared, "text/") || declared == "application/json" || declared == "image/svg+xml"):
				isImage := v.Get("type").Text() == "image"
				p.reportFor(hit{claude: isImage}, at, "%s is %s, but the bytes are %s", at.Where(), v.Get("mimeType").Brief(), actual).Fault = actual
			case hasSignature(declared) && declared != "audio/mpeg": // which may start with any frame
				p.reportFor(hit{claude: false}, at, "%s is %s, but the bytes do not start as that type does", at.Where(), v.Get("mimeType").Brief()).Fault = "signature"
			}
		})
	},
}

// mediaType returns a MIME type without its parameters, in the spelling of [sniff].
func mediaType(declared string) string {
	name, _, _ := strings.Cut(strings.ToLower(declared), ";")
	switch name = strings.TrimSpace(name); name {
	case "image/jpg":
		return "image/jpeg"
	case "audio/wave", "audio/x-wav":
		return "audio/wav"
	case "audio/mp3":
		return "audio/mpeg"
	case "application/ogg":
		return "audio/ogg"
	}
	return name
}

// hasSignature reports whether the first bytes of a file tell if it is of a type.
func hasSignature(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf", "audio/wav", "audio/mpeg", "audio/ogg"}, mediaType)
}

// sniff returns the type of the bytes that a text in base64 starts with.
func sniff(data string) (kind string, decodes bool) {
	const enough = 48 // characters, and a multiple of four
	head, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(data[:min(len(data), enough)], "="))
	return mediaType(http.DetectContentType(head)), err == nil
}

var uriInvalid = &rule{
	Rule: contract.Rule{
		ID: "result-uri-invalid", Check: checkName, Severity: failure,
		Reason: "A link or a resource in a result has a uri that is not an absolute URI.",
		Fix:    "Give it a scheme, as in file:///notes/a.txt, and percent-encode spaces and the like.",
		BySDK: contract.SDKFixes{
			Go:         `For a file, (&url.URL{Scheme: "file", Path: path}).String() does both.`,
			TypeScript: "For a file, pathToFileURL(path).href does both.",
			Python:     "For a file, Path(path).resolve().as_uri() does both.",
		},
		Evidence: evidence{
			{Client: python, Severity: failure, Effect: "fails the call", Source: pythonSource, Date: readDate},
			{Client: spec, Severity: warning, Effect: "asks for a URI as RFC 3986 has it", Source: specSource, Date: specDate},
		},
	},
	call: func(p *pass, call *check.Call) {
		p.eachContent(call, func(v *jsonv.Value, place func(string) contract.Place) {
			uri := v.Get("uri")
			if uri.Kind() != jsonv.String {
				return
			}
			if fault, why := uriFault(uri.Text()); fault != "" {
				p.reportFor(hit{python: fault != "character"}, place("uri"), "%s is %s, which %s", place("uri").Where(), uri.Brief(), why).Fault = fault
			}
		})
	},
}

// uriFault says what is wrong with a URI. Parsers that follow the URL standard
// mend a stray character, but not a scheme or a host.
func uriFault(uri string) (fault, why string) {
	scheme, rest, found := strings.Cut(uri, ":")
	if !found || scheme == "" || strings.ContainsFunc(scheme, text.NotAlnumOr("+.-")) || strings.IndexAny(scheme, "0123456789+.-") == 0 {
		return "scheme", "has no scheme"
	}
	if authority, ok := strings.CutPrefix(rest, "//"); ok && scheme != "file" {
		host := authority[:strings.IndexAny(authority+"/", "/?#")]
		// Go refuses escapes and braces in a host, which other parsers take.
		plain := strings.NewReplacer("%", "", "{", "", "}", "").Replace(host)
		if _, err := url.Parse("//" + plain); err != nil || host == "" && strings.HasPrefix(scheme, "http") {
			return "host", "has no valid host and port"
		}
	}
	if i := strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"<>\\^`{|}", r) }); i >= 0 {
		return "character", "contains " + strconv.QuoteRune(rune(rest[i]))
	}
	return "", ""
}

var structuredBase64 = &rule{
	Rule: contract.Rule{
		ID: "structured-base64", Check: checkName, Severity: warning,
		Reason: "structuredContent reaches the model as text. Base64 there costs about two tokens for every three characters, and the model cannot see the file in it.",
		Fix:    "Send the bytes in an image, audio or resource block, or link to them, and keep only facts about them in structuredContent.",
	},
	call: func(p *pass, call *check.Call) {
		if p.unmasked(call) {
			eachBase64(call.Structured(), func(keys []string, size int) {
				place := call.Place(contract.InResult, append([]string{"structuredContent"}, keys...)...)
				p.report(place, "%s holds %d characters of base64", place.Where(), size)
			})
		}
	},
}

// eachBase64 visits the strings in v that hold a file: those that start as a
// known kind does, and very long ones that are not a cursor.
func eachBase64(v *jsonv.Value, visit func(keys []string, size int)) {
	const shortestFile, long = 40, 1024
	v.Walk(func(keys []string, inner *jsonv.Value) {
		data := inner.Text()
		if strings.HasPrefix(data, "data:") {
			_, data, _ = strings.Cut(data, ";base64,")
		}
		if len(data) < shortestFile || strings.ContainsFunc(data, text.NotAlnumOr("+/=\r\n")) {
			return
		}
		kind, _ := sniff(data)
		mixed := data != strings.ToLower(data) && data != strings.ToUpper(data) && strings.ContainsAny(data, "0123456789")
		opaque := len(keys) > 0 && slices.ContainsFunc(text.Words(keys[len(keys)-1]), func(word string) bool { return word == "cursor" || word == "token" })
		if hasSignature(kind) || len(data) >= long && mixed && !opaque && isBase64(data) {
			visit(keys, len(data))
		}
	})
}
