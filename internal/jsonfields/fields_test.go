package jsonfields

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

type (
	Left  struct{ Tie, Tagged, Deep int }
	Right struct {
		Tie   int
		Other int `json:"Tagged"`
	}
	Inner  struct{ Far int }
	Middle struct{ *Inner }
	hidden struct{ Shown int }
	Named  struct{ N int }
	outer  struct {
		Left
		*Right
		*Middle
		hidden
		Named   `json:"named"`
		Deep    int
		Skipped int `json:"-"`
		Dash    int `json:"-,"` //nolint:staticcheck // The key is a hyphen.
		private int
	}
)

func TestOfAgreesWithEncodingJSON(t *testing.T) {
	value := outer{Left{1, 2, 3}, &Right{4, 5}, &Middle{&Inner{6}}, hidden{7}, Named{8}, 9, 10, 11, 12}
	var members []string
	for _, f := range Of(reflect.TypeOf(value)).List {
		member, _ := json.Marshal(reflect.ValueOf(value).FieldByIndex(f.Index).Interface())
		members = append(members, fmt.Sprintf("%q:%s", f.Key, member))
	}
	want, _ := json.Marshal(value)
	if got := "{" + strings.Join(members, ",") + "}"; got != string(want) {
		t.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

func TestPromotedFieldKnowsItsWay(t *testing.T) {
	far := Of(reflect.TypeFor[outer]()).ByKey["Far"]
	got := fmt.Sprint(far.Owner, far.Index, far.Via[0].Index, far.Via[1].Index)
	if want := "jsonfields.Inner [2 0 0] [2] [2 0]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOptions(t *testing.T) {
	fields := Of(reflect.TypeFor[struct {
		A *int  `json:",omitempty,string"`
		B []int `json:"b,omitzero,string"` //nolint:staticcheck // encoding/json ignores the option here.
	}]())
	a, b := fields.ByKey["A"], fields.ByKey["b"]
	if !a.OmitEmpty || a.OmitZero || !a.Quoted || b.OmitEmpty || !b.OmitZero || b.Quoted {
		t.Errorf("got %+v and %+v", a, b)
	}
}
