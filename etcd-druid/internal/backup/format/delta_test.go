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
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// entry is a delta's element as encoding/json sees it.
type entry struct {
	EtcdEvent change    `json:"etcdEvent"`
	Time      time.Time `json:"time"`
	LeaseTTL  int64     `json:"leaseTTL,omitempty"`
}

type change struct {
	Type int32            `json:"type,omitempty"`
	KV   *mvccpb.KeyValue `json:"kv,omitempty"`
}

func describe(events []format.Event) (lines []string) {
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%t %q %q %d %d %d %d %s %d", e.Deleted, e.KV.Key, e.KV.Value,
			e.KV.CreateRevision, e.KV.ModRevision, e.KV.Version, e.KV.Lease, e.Time.Format(time.RFC3339Nano), e.LeaseTTL))
	}

	return lines
}

// only is a bucket in which every key has the same content.
type only struct {
	store.Bucket
	content []byte
}

func (o only) Open(context.Context, string) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(o.content)), nil
}

func decode(ctx context.Context, sealed []byte) (events []format.Event, err error) {
	err = format.ReadDelta(ctx, only{content: sealed}, format.File{Name: format.Name{Kind: format.Delta}}, func(e format.Event) error {
		events = append(events, e)
		return nil
	})

	return events, err
}

func TestAnyDeltaIsWrittenAsEncodingJSONWouldAndReadsBack(t *testing.T) {
	backupdata.FixSeed(t)

	anyEvent := rapid.Custom(func(t *rapid.T) format.Event {
		text := rapid.SliceOf(rapid.Byte())
		number := rapid.OneOf(rapid.Just[int64](0), rapid.Int64Min(0), rapid.Int64())
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 48).Draw(t, "zone"))

		return format.Event{
			Deleted: rapid.Bool().Draw(t, "deleted"),
			KV: &mvccpb.KeyValue{
				Key:            text.Draw(t, "key"),
				Value:          bytes.Repeat(text.Draw(t, "value"), rapid.SampledFrom([]int{1, 1, 1, 20_000}).Draw(t, "times")),
				CreateRevision: number.Draw(t, "created"),
				ModRevision:    number.Draw(t, "changed"),
				Version:        number.Draw(t, "version"),
				Lease:          number.Draw(t, "lease"),
			},
			Time:     time.Unix(0, rapid.Int64().Draw(t, "time")).In(zone),
			LeaseTTL: rapid.Int64Range(0, 9e9).Draw(t, "ttl"),
		}
	})

	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		events := rapid.SliceOf(anyEvent).Draw(t, "events")
		entries := []entry{}
		var written bytes.Buffer
		delta := format.NewDeltaWriter(&written)
		for _, event := range events {
			g.Expect(delta.Add(event)).To(Succeed())

			entries = append(entries, entry{
				change{map[bool]int32{true: 1}[event.Deleted], event.KV},
				event.Time,
				event.LeaseTTL,
			})
		}

		g.Expect(delta.Close()).To(Succeed())
		g.Expect(delta.Size()).To(BeEquivalentTo(written.Len()))

		text, err := json.Marshal(entries)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(written.Bytes()).To(Equal(backupdata.Seal(text)))
		read, err := decode(t.Context(), written.Bytes())
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(describe(read)).To(Equal(describe(events)))
	})
}

// Whatever has the right hash is read as encoding/json reads it, or else is damaged.
func FuzzReadDelta(f *testing.F) {
	const put = `{"etcdEvent":{"kv":{"key":"YQ==","create_revision":5,"mod_revision":7,"version":2,"value":"MQ==","lease":9007199254740993}},"time":"2026-01-02T03:04:05.678Z","leaseTTL":60}`
	const remove = `{"etcdEvent":{"type":1,"kv":{"key":"YQ==","mod_revision":8}},"time":"2026-01-02T03:04:06+01:00"}`
	for _, text := range []string{"", "null", "[]", " [ ] ", "[,]", "[null]", "[{}]", "[]]", "[" + put, "[" + put + ",]", "[" + put + remove + "]", "[" + put + " ,\n" + remove + "]\n"} {
		f.Add([]byte(text))
	}

	for _, edit := range [][2]string{
		{"MQ==", `\/w==`},
		{"MQ==", "MQ\n=="},
		{"MQ==", "MQ==\r\n\r\n"},
		{"MQ==", ""},
		{":5", ":05"},
		{":5", ":-5"},
		{":5", ":5.0"},
		{":5", ":"},
		{":5", ":99999999999999999999"},
		{`"time"`, `"note":"}\"\\","time"`},
		{`"kv"`, `"type":2,"kv"`},
		{`"kv"`, `"prev_kv":{"key":"YQ=="},"KV"`},
		{"T03", "T3"},
		{".678", ",678"},
		{`"key":"YQ=="`, ""},
	} {
		f.Add([]byte("[" + strings.Replace(put, edit[0], edit[1], 1) + "]"))
	}

	f.Fuzz(func(t *testing.T, text []byte) {
		var entries []entry
		valid := json.Unmarshal(text, &entries) == nil && entries != nil
		var expected []format.Event
		for _, e := range entries {
			valid = valid && e.EtcdEvent.KV != nil && (e.EtcdEvent.Type == 0 || e.EtcdEvent.Type == 1)

			expected = append(expected, format.Event{
				Deleted:  e.EtcdEvent.Type == 1,
				KV:       e.EtcdEvent.KV,
				Time:     e.Time,
				LeaseTTL: e.LeaseTTL,
			})
		}

		g := NewWithT(t)
		events, err := decode(t.Context(), backupdata.Seal(text))
		if !valid {
			g.Expect(err).To(MatchError(format.ErrDamaged))
			return
		}

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(describe(events)).To(Equal(describe(expected)))
	})
}

func TestAVisitorsErrorIsNotDamage(t *testing.T) {
	s := backupdata.NewStore(t, t.TempDir())

	h := backupdata.NewHistory()
	for range 100 {
		h.Commit(backupdata.Change{Key: "key", Value: strings.Repeat("v", 100_000)})
	}

	full := errors.New("the disk is full")
	err := format.ReadDelta(t.Context(), s, s.Delta(h.Events, format.Gzip), func(format.Event) error { return full })
	NewWithT(t).Expect(err).To(BeIdenticalTo(full))
}

func TestADeltaWriterRemembersItsFailure(t *testing.T) {
	g := NewWithT(t)
	delta := format.NewDeltaWriter(format.Compress(io.Discard, "bzip2"))
	g.Expect(delta.Add(format.Event{KV: &mvccpb.KeyValue{Value: make([]byte, 1<<20)}})).To(MatchError(ContainSubstring("unknown compression")))
	g.Expect(delta.Close()).To(MatchError(ContainSubstring("unknown compression")))
}
