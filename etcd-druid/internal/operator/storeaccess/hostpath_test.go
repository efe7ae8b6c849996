package storeaccess

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestOnlyAPathDirectlyBelowARootMayBeMounted(t *testing.T) {
	g := NewWithT(t)
	at := field.NewPath("path")
	roots := HostRoots{"/srv/backups/"}

	for _, allowed := range []string{"/srv/backups/team", "/srv/backups/team/"} {
		g.Expect(roots.Check(at, allowed)).To(BeEmpty(), allowed)
	}

	refusedPaths := []string{
		"",
		"/",
		"/etc",
		"/srv/backups",
		"/srv/backups/",
		"/srv/backups/.",
		"/srv/backups/..",
		"/srv/backups/../../etc",
		"/srv/backups-of-others/team",
		"/srv/backups/team/link",
		"/srv/backups/team/link/../../other",
		"srv/backups/team",
	}

	for _, refused := range refusedPaths {
		g.Expect(roots.Check(at, refused)).To(HaveLen(1), refused)
	}
}
