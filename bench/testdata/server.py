"""Twelve tools on Python's mcp, for BenchmarkRealServers."""

from mcp.server.fastmcp import FastMCP

server = FastMCP("shelves")

for shelf in range(12):

    @server.tool(f"find_on_shelf_{shelf}", annotations={"readOnlyHint": True})
    def find(query: str, limit: int = 10) -> list[str]:
        """Finds the titles on one shelf that match a query."""
        return [query][:limit]


server.run()
