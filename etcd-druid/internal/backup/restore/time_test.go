package restore_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

func TestTimesAreReadAsUsersWriteThem(t *testing.T) {
	g := NewWithT(t)
	midnight := time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	noon := midnight.Add(12 * time.Hour)

	formsOfNoon := []string{
		"2026-01-02T12:00:00Z",
		" 2026-01-02t12:00:00z\n",
		"2026-01-02 12:00:00",
		"2026-01-02T12:00",
		"2026-01-02 12:00 UTC",
		"2026-01-02T14:00:00+02:00",
		"2026-01-02T17:30:00+0530",
		"2026-01-02 9:00 -03",
		"2026-01-02 13:00:00.000 +0100 CET",
		"2026-01-02T12:00:00,0Z",
		"1767355200",
		"@1767355200",
	}
	for _, text := range formsOfNoon {
		g.Expect(restore.ParseTime(text)).To(Equal(noon), text)
	}

	g.Expect(restore.ParseTime("2026-01-02")).To(Equal(midnight))

	invalid := []string{"", "noon", "42", "12:00", "02/01/2026", "2026-13-02", "2026-01-02 25:00", "2026-01-02 12:00 CET"}
	for _, text := range invalid {
		g.Expect(restore.ParseTime(text)).Error().To(MatchError(ContainSubstring("write it like")), text)
	}
}
