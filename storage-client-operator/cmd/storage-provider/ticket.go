package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quartet-operators/quartet/shared/cli"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
)

type invitation struct {
	quota    string
	networks []string
	validFor time.Duration
	replace  bool
}

func ticketCommand() cli.Subcommand {
	var given invitation

	command := &cobra.Command{
		Use:   "ticket NAME",
		Args:  cobra.ExactArgs(1),
		Short: "Print a ticket with which one cluster can become the consumer NAME",
		Long:  "Print a ticket with which one cluster can become the consumer NAME. If that consumer exists, its earlier ticket is withdrawn, and the new holder gets its data.",
	}

	command.Flags().StringVar(&given.quota, "quota", "",
		"how much it may store, such as 100Gi (default: as before, or no limit)")
	command.Flags().StringSliceVar(&given.networks, "networks", nil,
		"the addresses from which Ceph sees the cluster, and no other cluster, such as 10.8.0.0/16 (default: "+
			"as before)")
	command.Flags().DurationVar(&given.validFor, "valid-for", 48*time.Hour, "how long the ticket can be used")
	command.Flags().BoolVar(&given.replace, "replace", false, "cut off the cluster that is this consumer now")

	return cli.Subcommand{
		Command: command,
		Run: func(ctx context.Context, cluster client.Client, namespace string, args []string) error {
			text, err := given.issue(ctx, cluster, client.ObjectKey{Namespace: namespace, Name: args[0]})
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), text)
			}

			return err
		},
	}
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	_, _ = rand.Read(random)

	return hex.EncodeToString(random)
}

// trimmedNetworks leaves the rest of the checking to the API server.
func (i invitation) trimmedNetworks() []string {
	var networks []string
	for _, network := range i.networks {
		networks = append(networks, strings.TrimSpace(network))
	}

	return networks
}

func (i invitation) issue(ctx context.Context, cluster client.Client, key client.ObjectKey) (string, error) {
	quota, err := resource.ParseQuantity(cmp.Or(i.quota, "1"))
	if err != nil || quota.Sign() <= 0 {
		return "", errors.New("--quota must be a size above zero, such as 100Gi")
	}

	if i.validFor <= 0 {
		return "", errors.New("--valid-for must be a time above zero, such as 48h")
	}

	own, err := keys.Load(ctx, cluster, key.Namespace)
	if err != nil {
		return "", fmt.Errorf("%w. Give the --namespace in which the provider runs", err)
	}

	c := &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := controllerutil.CreateOrUpdate(ctx, cluster, c, func() error {
			switch {
			case c.DeletionTimestamp != nil:
				return fmt.Errorf("consumer %s is being deleted", c.Name)
			case c.Spec.State == storage.Active && !i.replace:
				return fmt.Errorf(
					"consumer %s is active. Choose another name, or pass --replace to cut that cluster off",
					c.Name)
			case i.quota != "":
				c.Spec.Quota = &quota
			}

			// A rebuilt cluster has to break the locks that the nodes of the old one have left.
			for _, network := range i.trimmedNetworks() {
				if !slices.Contains(c.Spec.Networks, network) {
					c.Spec.Networks = append(c.Spec.Networks, network)
				}
			}

			c.Spec = storage.StorageConsumerSpec{
				Tenant:         cmp.Or(c.Spec.Tenant, randomHex(8)),
				State:          storage.Invited,
				Quota:          c.Spec.Quota,
				Networks:       c.Spec.Networks,
				AllowUnfencing: c.Spec.AllowUnfencing,
				TicketID:       randomHex(16),
			}

			return nil
		})

		return err
	}); err != nil {
		return "", err
	}

	content := ticket.Ticket{
		ID:     c.Spec.TicketID,
		Expiry: time.Now().Add(i.validFor).Unix(),
		Role:   ticket.ClientRole,
		Pin:    own.Pin(),
	}

	if c.Spec.Quota != nil {
		const gibibyte = 1 << 30
		content.QuotaGiB = (c.Spec.Quota.Value()-1)/gibibyte + 1
	}

	signed, err := ticket.Sign(content, own.Signer)

	return signed.Text(), err
}

func newKeysCommand() cli.Subcommand {
	return cli.Subcommand{
		Command: &cobra.Command{
			Use:   "new-keys",
			Args:  cobra.NoArgs,
			Short: "Replace the provider's lost keys, after which every client needs a new ticket",
		},
		Run: func(ctx context.Context, cluster client.Client, namespace string, _ []string) error {
			return keys.Create(ctx, cluster, namespace)
		},
	}
}
