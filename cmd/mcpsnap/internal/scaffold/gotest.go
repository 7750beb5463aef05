package scaffold

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// TestFile is the name of the test that GoTest writes.
const TestFile = "mcpsnap_test.go"

// ErrNoServer is the error for an init that names no server, where there is no Go package.
var ErrNoServer = errors.New("name the server, as in: mcpsnap init -- node server.js, or mcpsnap init -url http://localhost:8080/mcp")

const testTemplate = `package %s

import (
	"testing"
%s
	"github.com/mcpsnap/mcpsnap/mcptest"
)

// TestMCPContract holds the server to its goldens, which mcpsnap -update writes.
// Add mcptest.Call options for sample calls, and mcptest.Budget to cap the tokens.
func TestMCPContract(t *testing.T) {
	%s
}
`

// GoTest returns a test for the server in the Go package in dir.
func GoTest(dir string) (string, error) {
	files, err := parsePackage(dir)
	if err != nil {
		return "", err
	}
	if files == nil {
		return "", ErrNoServer
	}
	pkg := files[0].Name.Name
	for _, file := range files {
		for _, decl := range file.Decls {
			switch name, results := constructor(decl); results {
			case "*mcp.Server", "*mcp.Server, error":
				return fmt.Sprintf(testTemplate, pkg, "", "mcptest.Suite(t, "+name+")"), nil
			case "*server.MCPServer":
				return fmt.Sprintf(testTemplate, pkg, "\n\t\"github.com/mark3labs/mcp-go/server\"",
					"mcptest.Run(t, mcptest.Pipe(server.NewStdioServer("+name+"())))"), nil
			}
		}
	}
	if pkg == "main" && slices.ContainsFunc(files, importsMCP) {
		return fmt.Sprintf(testTemplate, pkg, "", `// With a func newServer() *mcp.Server, mcptest.Suite(t, newServer) is much faster.
	mcptest.Run(t, mcptest.Command("go", "run", "."))`), nil
	}
	return "", fmt.Errorf("package %s has no function that takes nothing and returns an *mcp.Server; add one, or run init in the server's package", pkg)
}

func parsePackage(dir string) ([]*ast.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		if len(file.Comments) == 0 || file.Comments[0].List[0].Text != "//go:build ignore" {
			files = append(files, file)
		}
	}
	return files, nil
}

// constructor returns the name and result types of a function without parameters.
func constructor(decl ast.Decl) (name, results string) {
	f, ok := decl.(*ast.FuncDecl)
	if !ok || f.Recv != nil || f.Type.TypeParams != nil || f.Type.Params.NumFields() > 0 || f.Type.Results == nil {
		return "", ""
	}
	var names []string
	for _, result := range f.Type.Results.List {
		names = append(names, typeName(result.Type))
	}
	return f.Name.Name, strings.Join(names, ", ")
}

func typeName(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return "*" + typeName(e.X)
	case *ast.SelectorExpr:
		return typeName(e.X) + "." + e.Sel.Name
	case *ast.Ident:
		return e.Name
	}
	return ""
}

func importsMCP(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return strings.Contains(spec.Path.Value, "mcp") })
}
