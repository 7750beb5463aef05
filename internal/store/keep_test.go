package store

import "testing"

func TestKeptCallsKeepTheirFormat(t *testing.T) {
	const call = `{"tool":"a","result":{"structuredContent":{"n":"<masked>"}}}`
	for stored, want := range map[string]float64{`{"format":1}`: format1, `{"format":2}`: format} {
		fresh := Files{ServerFile: []byte(`{"format":2,"name":"a"}`)}
		fresh.KeepCalls(Files{ServerFile: []byte(stored), "calls/a.json": []byte(call), "tools/gone.json": []byte(`{}`)})
		if fresh.format() != want || string(fresh["calls/a.json"]) != call || fresh.has("tools/gone.json") {
			t.Errorf("over %s, the goldens are %s", stored, fresh)
		}
	}
}
