package main

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/shared/pki"
)

//go:embed manifests.yaml
var manifests string

func printManifests(out io.Writer) error {
	const leaf = "webhook"
	const validity = 365 * 24 * time.Hour

	// The API server reaches a webhook's URL by another route than a webhook's Service. The application is registered
	// in both ways, so its certificate needs an address as well as a name.
	address := netip.MustParseAddr("10.121.0.80")
	certificate := pki.Request{Server: true, DNSNames: []string{"web.default.svc"}, IPs: []netip.Addr{address}}

	policy := pki.Policy{
		Name:       "application",
		Leaves:     map[string]pki.Request{leaf: certificate},
		Validity:   validity,
		CAValidity: validity,
	}

	keys, err := pki.Keyring{}.Take(pki.Found, policy, time.Now())
	if err != nil {
		return fmt.Errorf("issuing the webhook's certificate: %w", err)
	}

	encode := base64.StdEncoding.EncodeToString
	values := strings.NewReplacer(
		"${ADDRESS}", address.String(),
		"${CA}", encode(keys.Bundle()),
		"${CERTIFICATE}", encode(keys.Leaves[leaf].Cert),
		"${KEY}", encode(keys.Leaves[leaf].Key),
	)

	_, err = values.WriteString(out, manifests)

	return err
}
