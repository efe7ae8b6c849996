package format_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

var validNames = map[string]format.Name{
	"Full-00000000-00000027-1700000000":       {Kind: format.Full, Last: 27},
	"Full-00000000-00000027-1700000000.final": {Kind: format.Full, Last: 27, Final: true},
	"Full-00000000-00000027-1700000000.gz.final": {
		Kind:        format.Full,
		Last:        27,
		Compression: format.Gzip,
		Final:       true,
	},
	"Incr-00000028-00000028-1700000000.Z": {
		Kind:        format.Delta,
		First:       28,
		Last:        28,
		Compression: format.LZW,
	},
	"Incr-99999999-12000000000-1700000000.zlib": {
		Kind:        format.Delta,
		First:       99999999,
		Last:        12e9,
		Compression: format.Zlib,
	},
	"Incr-00000001-9007199254740993-1700000000.gz": {
		Kind:        format.Delta,
		First:       1,
		Last:        1<<53 + 1,
		Compression: format.Gzip,
	},
}

var invalidNames = []string{
	"",
	"Full",
	"full-0-1-2",
	"Full-0-1",
	"Full-0-1-2-3",
	"Incr-5-4-1",
	"Incr--1-4-1",
	"Incr-+1-4-1",
	"Full-0-1-2.gz.tmp",
	"Full-0-1-2.bz2",
	"Full-0-1-2.final.gz",
	"Full-0-1-2\n",
	"v2/Full-0-1-2",
	"Full-0-99999999999999999999-2",
	"Full-0-9223372036854775807-2",
}

func TestNamesFollowTheUpstreamFormat(t *testing.T) {
	g := NewWithT(t)

	for text, name := range validNames {
		name.Taken = time.Unix(1700000000, 0).UTC()

		parsed, ok := format.ParseName(text)
		g.Expect(ok).To(BeTrue(), text)
		g.Expect(parsed).To(Equal(name))
		g.Expect(name.Key()).To(Equal("v2/" + text))
	}

	for _, text := range invalidNames {
		_, ok := format.ParseName(text)
		g.Expect(ok).To(BeFalse(), text)
	}
}

func FuzzParseName(f *testing.F) {
	for text := range validNames {
		f.Add(text)
	}

	for _, text := range invalidNames {
		f.Add(text)
	}

	f.Fuzz(func(t *testing.T, text string) {
		name, ok := format.ParseName(text)
		reparsed, reparsedOK := format.ParseName(name.String())

		roundTrips := ok == reparsedOK && reparsed == name
		hasValidRevisions := 0 <= name.First && name.First <= name.Last

		if !roundTrips || !hasValidRevisions {
			t.Fatalf("%q is read as %+v, and that as %+v", text, name, reparsed)
		}
	})
}
