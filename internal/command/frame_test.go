package command_test

import (
	"encoding/hex"
	"reflect"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/command"
)

const (
	adaMoves = "03616461 0700000000000000 046d6f7665 02000000 0102"
	bobStops = "03626f62 0100000000000000 0473746f70 00000000"
)

func unhex(text string) []byte {
	data, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	return data
}

func TestFrameVersion1(t *testing.T) {
	frame := unhex("01" + adaMoves + bobStops)
	want := []command.Entry{
		{Source: "ada", Seq: 7, Type: "move", Payload: []byte{1, 2}},
		{Source: "bob", Seq: 1, Type: "stop", Payload: []byte{}},
	}
	if got := command.AppendFrame(nil, want); string(got) != string(frame) {
		t.Errorf("the frame is %x, want %x", got, frame)
	}
	if got, err := new(command.Parser).AppendEntries(nil, frame); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the entries are %v, %v", got, err)
	}
}

func TestParserRefuses(t *testing.T) {
	for frame, want := range map[string]string{
		"02" + adaMoves:                   "version 2",
		"01":                              "must be empty",
		"01" + bobStops + adaMoves:        "at byte 22",
		"01" + adaMoves + adaMoves:        "repeated",
		"01" + adaMoves[:len(adaMoves)-2]: "cut short",
		"01" + adaMoves + "03":            "cut short",
		"01 01ff" + adaMoves[8:]:          "UTF-8",
		"01 00" + adaMoves[8:]:            "UTF-8",
	} {
		if _, err := new(command.Parser).AppendEntries(nil, unhex(frame)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", frame, err, want)
		}
	}
}
