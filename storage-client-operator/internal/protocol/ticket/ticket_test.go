package ticket

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var examplePin = "sha256:" + strings.Repeat("a", 64)

// issue returns a ticket, and the new key that has signed it.
func issue(t testing.TB) (Signed, *rsa.PrivateKey) {
	g := NewWithT(t)

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	g.Expect(err).NotTo(HaveOccurred())

	signed, err := Sign(Ticket{ID: "one", Expiry: 1900000000, QuotaGiB: 5, Role: ClientRole, Pin: examplePin}, key)
	g.Expect(err).NotTo(HaveOccurred())

	return signed, key
}

// withFakeSignature returns the text of a ticket with the given JSON.
func withFakeSignature(content string) string {
	return base64.StdEncoding.EncodeToString([]byte(content)) + ".AAAA"
}

func TestTheFormatIsThatOfRedHatsProvider(t *testing.T) {
	g := NewWithT(t)

	signed, _ := issue(t)
	want := `{"id":"one","expirationDate":"1900000000","storageQuotaInGiB":5,` +
		`"subjectRole":"ocs-client","certificatePin":"` + examplePin + `"}`
	g.Expect(string(signed.content)).To(Equal(want))

	withUnknownField := withFakeSignature(`{"id":"x","expirationDate":"7","storageCluster":"y"}`)
	g.Expect(Parse(withUnknownField)).To(HaveField("Ticket", Ticket{ID: "x", Expiry: 7}))
}

func TestATicketWorksAsItIsPasted(t *testing.T) {
	g := NewWithT(t)
	signed, key := issue(t)
	text := signed.Text()

	wrappedWith := func(separator string) string {
		return regexp.MustCompile(".{64}").ReplaceAllString(text, "$0"+separator)
	}

	variants := []string{
		text + "\n",
		" " + text + "\r\n",
		"\ufeff" + text,
		`"` + text + `"`,
		wrappedWith("\n"),
		wrappedWith(" "),
		wrappedWith("\r\n\t"),
	}

	for _, pasted := range variants {
		parsed, err := Parse(pasted)

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(parsed.Text()).To(Equal(text))
		g.Expect(parsed.Verify(&key.PublicKey)).To(Succeed())
	}
}

func TestAnAlteredTicketIsRefused(t *testing.T) {
	g := NewWithT(t)
	signed, key := issue(t)
	_, otherKey := issue(t)

	g.Expect(signed.Verify(&otherKey.PublicKey)).NotTo(Succeed())

	signed.content = bytes.Replace(signed.content, []byte(`GiB":5`), []byte(`GiB":9`), 1)
	g.Expect(signed.Verify(&key.PublicKey)).NotTo(Succeed())
}

func TestParseSaysWhyATextIsNotATicket(t *testing.T) {
	signed, _ := issue(t)
	valid := signed.Text()

	cases := []struct {
		text      string
		wantError string
	}{
		{text: "", wantError: "two parts"},
		{text: valid[:40], wantError: "two parts"},
		{text: valid[:len(valid)-3], wantError: "cut short"},
		{text: strings.Repeat("A", MaxLength+1), wantError: "longer than"},
		{text: withFakeSignature(`{"id":"x","expirationDate":7}`), wantError: "expirationDate"},
		{text: withFakeSignature(`{"id":"x","expirationDate":"7","certificatePin":"z"}`), wantError: "certificatePin"},
	}

	for _, test := range cases {
		NewWithT(t).Expect(Parse(test.text)).Error().To(MatchError(ContainSubstring(test.wantError)))
	}
}

func FuzzParse(f *testing.F) {
	signed, key := issue(f)
	f.Add(signed.Text())
	f.Add(withFakeSignature(`{"id":"x","expirationDate":"7"}`))

	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}

		g := NewWithT(t)
		g.Expect(Parse(parsed.Text())).To(Equal(parsed))

		if parsed.Verify(&key.PublicKey) == nil {
			g.Expect(parsed.Ticket).To(Equal(signed.Ticket))
		}
	})
}
