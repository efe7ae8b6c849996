package ticket

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func issued(t testing.TB) (Signed, *rsa.PrivateKey) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	signed, err := Sign(Ticket{
		ID:       "one",
		Expiry:   1900000000,
		QuotaGiB: 5,
		Role:     ClientRole,
		Pin:      "sha256:" + strings.Repeat("a", 64),
	}, key)

	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return signed, key
}

func unsigned(content string) string {
	return base64.StdEncoding.EncodeToString([]byte(content)) + ".AAAA"
}

func TestTheFormatIsThatOfRedHatsProvider(t *testing.T) {
	signed, _ := issued(t)
	NewWithT(t).Expect(string(signed.content)).To(Equal(
		`{"id":"one","expirationDate":"1900000000","storageQuotaInGiB":5,"subjectRole":"ocs-client","certificatePin":"sha256:` + strings.Repeat("a", 64) + `"}`))
	NewWithT(t).Expect(Parse(unsigned(`{"id":"x","expirationDate":"7","storageCluster":"y"}`))).To(HaveField("Ticket", Ticket{ID: "x", Expiry: 7}))
}

func TestATicketWorksAsItIsPasted(t *testing.T) {
	signed, key := issued(t)
	text := signed.Text()
	every64 := regexp.MustCompile(".{64}")
	for _, pasted := range []string{
		text + "\n", " " + text + "\r\n", "\ufeff" + text, `"` + text + `"`,
		every64.ReplaceAllString(text, "$0\n"), every64.ReplaceAllString(text, "$0 "), every64.ReplaceAllString(text, "$0\r\n\t"),
	} {
		g := NewWithT(t)
		read, err := Parse(pasted)
		g.Expect(read.Text(), err).To(Equal(text))
		g.Expect(read.Verify(&key.PublicKey)).To(Succeed())
	}
}

func TestAnAlteredTicketIsRefused(t *testing.T) {
	g := NewWithT(t)
	signed, key := issued(t)
	_, other := issued(t)
	g.Expect(signed.Verify(&other.PublicKey)).NotTo(Succeed())
	signed.content = []byte(strings.Replace(string(signed.content), `GiB":5`, `GiB":9`, 1))
	g.Expect(signed.Verify(&key.PublicKey)).NotTo(Succeed())
}

func TestWhatIsNoTicketSaysWhy(t *testing.T) {
	signed, _ := issued(t)
	for text, cause := range map[string]string{
		"":                                   "two parts",
		signed.Text()[:40]:                   "two parts",
		signed.Text()[:len(signed.Text())-3]: "cut short",
		strings.Repeat("A", MaxLength+1):     "longer than",
		unsigned(`{"id":"x","expirationDate":7}`):                        "expirationDate",
		unsigned(`{"id":"x","expirationDate":"7","certificatePin":"z"}`): "certificatePin",
	} {
		NewWithT(t).Expect(Parse(text)).Error().To(MatchError(ContainSubstring(cause)))
	}
}

func FuzzParse(f *testing.F) {
	signed, key := issued(f)
	f.Add(signed.Text())
	f.Add(unsigned(`{"id":"x","expirationDate":"7"}`))

	f.Fuzz(func(t *testing.T, text string) {
		read, err := Parse(text)
		if err != nil {
			return
		}

		g := NewWithT(t)
		g.Expect(Parse(read.Text())).To(Equal(read))

		if read.Verify(&key.PublicKey) == nil {
			g.Expect(read.Ticket).To(Equal(signed.Ticket))
		}
	})
}
