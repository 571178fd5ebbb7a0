package main

import (
	"strings"
	"testing"
)

const declarations = `export type WithContext<T> = T;
export type other_example_Shop = other_example_ShopLeaf;
interface ThingBase extends Partial<IdReference> {
    /** A comment. */
    "owner"?: SchemaValue<Place | Text | IdReference, "owner">;
}
export type Thing = ThingLeaf | Place | Status | _3DRoom;
export type Text = string;
export type DataType = Text;
export type Place = PlaceLeaf | Inn<TContent, TProperty> | string;
export interface InnLeaf extends ThingBase {
}
export type Inn<TContent = never, TProperty extends string = never> = InnLeaf;
export interface TavernLeaf extends InnBase, other_example_ShopBase {
}
export type Tavern = TavernLeaf;
export type _3DRoom = _3DRoomLeaf;
export type Status = "https://schema.org/Open" | "Open" | StatusLeaf;
`

func TestTables(t *testing.T) {
	s := readSchema(declarations)
	source := s.hierarchySource() + s.vocabularySource()
	for _, want := range []string{
		`{"3DRoom", "Thing"},
{"DataType"},
{"Inn", "Place", "Thing"},
{"Place", "Thing"},
{"Status", "Thing"},
{"Tavern", "Inn", "Place", "Thing"},
{"Text"},
{"Thing"},
}`,
		`"owner": {"Thing", "Place Text"},`,
		`"Open": "Status",`,
	} {
		if !strings.Contains(source, want) {
			t.Errorf("%s\nis not in\n%s", want, source)
		}
	}
}
