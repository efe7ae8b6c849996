package format_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestAnEraIsVoidOnceTheWriterThatItReplacedContinues(t *testing.T) {
	g := NewWithT(t)
	bucket := backupdata.NewStore(t, t.TempDir())
	began := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

	// A cluster takes over upstream's store, and keeps its own snapshot aside.
	upstreamFull := format.Name{Kind: format.Full, Last: 10, Taken: began.Add(-time.Hour)}
	asideFull := format.Name{Kind: format.Full, Last: 1005, Taken: began}
	bucket.Write(upstreamFull.Key(), nil)
	bucket.WriteEra(format.Era{Number: 1, Cluster: 7, Kept: 10, First: 1000, Began: began})
	bucket.Write(asideFull.AsideKey(), nil)

	catalog := listCatalog(t, bucket)
	g.Expect(catalog.Latest()).To(BeEquivalentTo(1005))

	// Upstream writes again.
	upstreamDelta := format.Name{Kind: format.Delta, First: 11, Last: 12, Taken: began.Add(time.Hour)}
	bucket.Write(upstreamDelta.Key(), nil)

	catalog = listCatalog(t, bucket)
	g.Expect(catalog.Latest()).To(BeEquivalentTo(12))
	g.Expect(catalog.Eras).To(BeEmpty())
	g.Expect(catalog.NextEra()).To(Equal(2))

	// A later takeover is valid.
	secondTakeover := began.Add(2 * time.Hour)
	secondFull := format.Name{Kind: format.Full, Last: 2000, Taken: secondTakeover}
	bucket.WriteEra(format.Era{Number: 2, Cluster: 8, Kept: 12, First: 2000, Began: secondTakeover})
	bucket.Write(secondFull.Key(), nil)

	catalog = listCatalog(t, bucket)
	g.Expect(catalog.Eras).To(ConsistOf(HaveField("Number", 2)))
	g.Expect(catalog.Latest()).To(BeEquivalentTo(2000))
}
