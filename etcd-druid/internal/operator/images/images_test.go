package images_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func overwriteVector(t *testing.T, text string) {
	t.Helper()

	file := filepath.Join(t.TempDir(), "images.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())

	t.Setenv("IMAGEVECTOR_OVERWRITE", file)
}

func TestBuiltInImagesAreStockEtcd(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("IMAGEVECTOR_OVERWRITE", "")

	vector, err := images.Vector()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(images.UnusedEntries(vector)).To(BeEmpty())

	defaults, err := images.DefaultsFrom(vector)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(defaults.Etcd).To(HavePrefix("gcr.io/etcd-development/etcd:v3.6."))
	g.Expect(defaults.Etcd35).To(HavePrefix("gcr.io/etcd-development/etcd:v3.5."))
	g.Expect(defaults.Agent).To(HavePrefix("ghcr.io/quartet-operators/etcd-druid:"))
}

func TestOverwriteIsMergedFieldByField(t *testing.T) {
	g := NewWithT(t)

	overwriteVector(t, "\ufeffimages:\r\n"+
		"- {name: etcd, repository: mirror.example/etcd}\r\n"+
		"- {name: etcd-3.5, ref: 'mirror.example/old:v3.5.33'}\r\n"+
		"- {name: etcd-agent, repository: mirror.example/druid, tag: '"+digest+"'}\r\n"+
		"- {name: etcd-wrapper, repository: mirror.example/etcd-wrapper, tag: v0.6.0}\r\n")

	vector, err := images.Vector()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(images.UnusedEntries(vector)).To(Equal([]string{"etcd-wrapper"}))

	defaults, err := images.DefaultsFrom(vector)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(defaults.Etcd).To(HavePrefix("mirror.example/etcd:v3.6."))
	g.Expect(defaults.Etcd35).To(Equal("mirror.example/old:v3.5.33"))
	g.Expect(defaults.Agent).To(Equal("mirror.example/druid@" + digest))
}

func TestBadVectorsAreExplained(t *testing.T) {
	g := NewWithT(t)
	overwriteVector(t, "images: [{repository: mirror.example/etcd}]")

	g.Expect(images.Vector()).Error().To(MatchError(MatchRegexp(`IMAGEVECTOR_OVERWRITE=.*images\[0\].name`)))
	g.Expect(images.DefaultsFrom(nil)).Error().To(MatchError(ContainSubstring("needs entries named")))
}

func TestImagesAreRecognisedByName(t *testing.T) {
	cases := []struct {
		image                             string
		isGardenerEtcd, isGardenerSidecar bool
		minor                             int
	}{
		{image: "europe-docker.pkg.dev/gardener-project/public/gardener/etcd-wrapper:v0.6.2", isGardenerEtcd: true},
		{image: "mirror:5000/etcd-wrapper@" + digest, isGardenerEtcd: true},
		{image: "mirror/gardener_etcd-wrapper", isGardenerEtcd: true},
		{image: "eu.gcr.io/gardener-project/gardener/etcd:v3.4.26-3", isGardenerEtcd: true, minor: 4},
		{image: "mirror/etcd:v3.4.13-bootstrap-9", isGardenerEtcd: true, minor: 4},
		{image: "europe-docker.pkg.dev/gardener-project/public/gardener/etcdbrctl:v0.40.0", isGardenerSidecar: true},
		{image: "etcd-backup-restore:v0.40.0@" + digest, isGardenerSidecar: true},
		{image: "gcr.io/etcd-development/etcd:v3.6.17", minor: 6},
		{image: "registry.k8s.io/etcd:3.5.21-0@" + digest, minor: 5},
		{image: "mirror/gardener/etcd:v3.6.17", minor: 6},
		{image: "mirror/etcd-wrapper/etcd:3.10", minor: 10},
		{image: "mirror:3.5/etcd"},
		{image: "etcd:latest"},
		{image: "etcd:v13.5.0"},
		{image: "etcd@" + digest},
	}

	for _, c := range cases {
		g := NewWithT(t)

		g.Expect(images.IsGardenerEtcd(c.image)).To(Equal(c.isGardenerEtcd), c.image)
		g.Expect(images.IsGardenerSidecar(c.image)).To(Equal(c.isGardenerSidecar), c.image)

		minor, isKnown := images.Minor(c.image)
		g.Expect(minor).To(Equal(c.minor), c.image)
		g.Expect(isKnown).To(Equal(c.minor != 0), c.image)
	}
}
