package format_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// jsonEntry is an element of a delta, for encoding/json to write and read.
type jsonEntry struct {
	EtcdEvent jsonChange `json:"etcdEvent"`
	Time      time.Time  `json:"time"`
	LeaseTTL  int64      `json:"leaseTTL,omitempty"`
}

type jsonChange struct {
	Type int32            `json:"type,omitempty"`
	KV   *mvccpb.KeyValue `json:"kv,omitempty"`
}

// The values of jsonChange.Type.
const (
	typePut    = 0
	typeDelete = 1
)

// marshalEvents writes events with encoding/json.
func marshalEvents(events []format.Event) ([]byte, error) {
	entries := []jsonEntry{}

	for _, event := range events {
		change := jsonChange{Type: typePut, KV: event.KV}
		if event.Deleted {
			change.Type = typeDelete
		}

		entries = append(entries, jsonEntry{EtcdEvent: change, Time: event.Time, LeaseTTL: event.LeaseTTL})
	}

	return json.Marshal(entries)
}

// unmarshalEvents reads events with encoding/json. It returns false if the text is not a valid delta.
func unmarshalEvents(text []byte) ([]format.Event, bool) {
	var entries []jsonEntry

	// The text "null" leaves entries nil.
	err := json.Unmarshal(text, &entries)
	if err != nil || entries == nil {
		return nil, false
	}

	var events []format.Event

	for _, entry := range entries {
		change := entry.EtcdEvent

		hasKnownType := change.Type == typePut || change.Type == typeDelete
		if change.KV == nil || !hasKnownType {
			return nil, false
		}

		events = append(events, format.Event{
			Deleted:  change.Type == typeDelete,
			KV:       change.KV,
			Time:     entry.Time,
			LeaseTTL: entry.LeaseTTL,
		})
	}

	return events, true
}

// describe returns a line for each event, so that events can be compared.
func describe(events []format.Event) []string {
	var lines []string

	for _, event := range events {
		kv := event.KV
		line := fmt.Sprintf("%t %q %q %d %d %d %d %s %d",
			event.Deleted, kv.Key, kv.Value, kv.CreateRevision, kv.ModRevision, kv.Version, kv.Lease,
			event.Time.Format(time.RFC3339Nano), event.LeaseTTL)

		lines = append(lines, line)
	}

	return lines
}

// readDelta returns the events of an uncompressed delta, which must end in its hash.
func readDelta(ctx context.Context, content []byte) ([]format.Event, error) {
	file := format.File{Name: format.Name{Kind: format.Delta}}

	var events []format.Event

	err := format.ReadDelta(ctx, fixedBucket{content: content}, file, func(event format.Event) error {
		events = append(events, event)
		return nil
	})

	return events, err
}

func drawEvent(t *rapid.T) format.Event {
	const secondsInQuarterHour = 15 * 60

	anyBytes := rapid.SliceOf(rapid.Byte())
	anyNumber := rapid.OneOf(rapid.Just[int64](0), rapid.Int64Min(0), rapid.Int64())

	quarterHours := rapid.IntRange(-48, 48).Draw(t, "zone")
	zone := time.FixedZone("", quarterHours*secondsInQuarterHour)

	deleted := rapid.Bool().Draw(t, "deleted")
	key := anyBytes.Draw(t, "key")
	value := anyBytes.Draw(t, "value")

	// Some values are larger than the reader's buffer.
	repeats := rapid.SampledFrom([]int{1, 1, 1, 20_000}).Draw(t, "times")

	return format.Event{
		Deleted: deleted,
		KV: &mvccpb.KeyValue{
			Key:            key,
			Value:          bytes.Repeat(value, repeats),
			CreateRevision: anyNumber.Draw(t, "created"),
			ModRevision:    anyNumber.Draw(t, "changed"),
			Version:        anyNumber.Draw(t, "version"),
			Lease:          anyNumber.Draw(t, "lease"),
		},
		Time:     time.Unix(0, rapid.Int64().Draw(t, "time")).In(zone),
		LeaseTTL: rapid.Int64Range(0, 9e9).Draw(t, "ttl"),
	}
}

func TestAnyDeltaIsWrittenAsEncodingJSONWouldAndReadsBack(t *testing.T) {
	backupdata.FixSeed(t)

	anyEvents := rapid.SliceOf(rapid.Custom(drawEvent))

	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		events := anyEvents.Draw(t, "events")

		var written bytes.Buffer

		writer := format.NewDeltaWriter(&written)
		for _, event := range events {
			g.Expect(writer.Add(event)).To(Succeed())
		}

		g.Expect(writer.Close()).To(Succeed())
		g.Expect(writer.Size()).To(BeEquivalentTo(written.Len()))

		expected, err := marshalEvents(events)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(written.Bytes()).To(Equal(backupdata.WithHash(expected)))

		read, err := readDelta(t.Context(), written.Bytes())
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(describe(read)).To(Equal(describe(events)))
	})
}

// Any text with a correct hash is either read as encoding/json reads it, or reported as damaged.
func FuzzReadDelta(f *testing.F) {
	const (
		put = `{"etcdEvent":{"kv":{"key":"YQ==","create_revision":5,"mod_revision":7,"version":2,` +
			`"value":"MQ==","lease":9007199254740993}},"time":"2026-01-02T03:04:05.678Z","leaseTTL":60}`
		remove = `{"etcdEvent":{"type":1,"kv":{"key":"YQ==","mod_revision":8}},"time":"2026-01-02T03:04:06+01:00"}`
	)

	arrays := []string{
		"",
		"null",
		"[]",
		" [ ] ",
		"[,]",
		"[null]",
		"[{}]",
		"[]]",
		"[" + put,
		"[" + put + ",]",
		"[" + put + remove + "]",
		"[" + put + " ,\n" + remove + "]\n",
	}
	for _, text := range arrays {
		f.Add([]byte(text))
	}

	edits := []struct{ from, to string }{
		{from: "MQ==", to: `\/w==`},
		{from: "MQ==", to: "MQ\n=="},
		{from: "MQ==", to: "MQ==\r\n\r\n"},
		{from: "MQ==", to: ""},
		{from: ":5", to: ":05"},
		{from: ":5", to: ":-5"},
		{from: ":5", to: ":5.0"},
		{from: ":5", to: ":"},
		{from: ":5", to: ":99999999999999999999"},
		{from: `"time"`, to: `"note":"}\"\\","time"`},
		{from: `"kv"`, to: `"type":2,"kv"`},
		{from: `"kv"`, to: `"prev_kv":{"key":"YQ=="},"KV"`},
		{from: "T03", to: "T3"},
		{from: ".678", to: ",678"},
		{from: `"key":"YQ=="`, to: ""},
	}
	for _, edit := range edits {
		edited := strings.Replace(put, edit.from, edit.to, 1)
		f.Add([]byte("[" + edited + "]"))
	}

	f.Fuzz(func(t *testing.T, text []byte) {
		g := NewWithT(t)
		expected, valid := unmarshalEvents(text)

		events, err := readDelta(t.Context(), backupdata.WithHash(text))
		if !valid {
			g.Expect(err).To(MatchError(format.ErrDamaged))
			return
		}

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(describe(events)).To(Equal(describe(expected)))
	})
}

func TestAnErrorFromVisitIsNotDamage(t *testing.T) {
	g := NewWithT(t)
	bucket := backupdata.NewStore(t, t.TempDir())

	history := backupdata.NewHistory()
	for range 100 {
		history.Commit(backupdata.Change{Key: "key", Value: strings.Repeat("v", 100_000)})
	}

	file := bucket.WriteDelta(history.Events, format.Gzip)
	errDiskFull := errors.New("the disk is full")

	err := format.ReadDelta(t.Context(), bucket, file, func(format.Event) error { return errDiskFull })

	g.Expect(err).To(BeIdenticalTo(errDiskFull))
}

func TestADeltaWriterRemembersItsFailure(t *testing.T) {
	g := NewWithT(t)
	writer := format.NewDeltaWriter(format.Compress(io.Discard, "bzip2"))

	// The event is large enough to be flushed at once.
	event := format.Event{KV: &mvccpb.KeyValue{Value: make([]byte, 1<<20)}}

	g.Expect(writer.Add(event)).To(MatchError(ContainSubstring("unknown compression")))
	g.Expect(writer.Close()).To(MatchError(ContainSubstring("unknown compression")))
}
