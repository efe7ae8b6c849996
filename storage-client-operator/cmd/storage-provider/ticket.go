package main

import (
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

const (
	defaultTicketValidity = 48 * time.Hour

	tenantBytes   = 8
	ticketIDBytes = 16

	gibibyte = 1 << 30
)

// ticketOptions are the flags of the subcommand ticket.
type ticketOptions struct {
	quota    string
	networks []string
	validFor time.Duration
	replace  bool
}

func ticketCommand() cli.Subcommand {
	command := &cobra.Command{
		Use:   "ticket NAME",
		Args:  cobra.ExactArgs(1),
		Short: "Print a ticket with which one cluster can become the consumer NAME",
		Long: "Print a ticket with which one cluster can become the consumer NAME. " +
			"If that consumer exists, its earlier ticket is withdrawn, and the new holder gets its data.",
	}

	var opts ticketOptions

	flags := command.Flags()
	flags.StringVar(&opts.quota, "quota", "",
		"how much the consumer may store, such as 100Gi (default: as before, or no limit)")
	flags.StringSliceVar(&opts.networks, "networks", nil,
		"the addresses from which Ceph sees the cluster, and no other cluster, such as 10.8.0.0/16 "+
			"(default: as before)")
	flags.DurationVar(&opts.validFor, "valid-for", defaultTicketValidity,
		"how long the ticket can be used")
	flags.BoolVar(&opts.replace, "replace", false,
		"end the access of the cluster that is this consumer now")

	run := func(ctx context.Context, cluster client.Client, namespace string, args []string) error {
		text, err := opts.issue(ctx, cluster, client.ObjectKey{Namespace: namespace, Name: args[0]})
		if err != nil {
			return err
		}

		_, err = fmt.Fprintln(command.OutOrStdout(), text)

		return err
	}

	return cli.Subcommand{Command: command, Run: run}
}

// issue creates or updates the StorageConsumer, and returns the text of its new ticket.
func (o ticketOptions) issue(ctx context.Context, cluster client.Client, key client.ObjectKey) (string, error) {
	quota, err := o.parseQuota()
	if err != nil {
		return "", err
	}

	if o.validFor <= 0 {
		return "", errors.New("--valid-for must be a time above zero, such as 48h")
	}

	providerKeys, err := keys.Load(ctx, cluster, key.Namespace)
	if err != nil {
		return "", fmt.Errorf("%w. Give the --namespace in which the provider runs", err)
	}

	invited := &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	invite := func() error { return o.invite(invited, quota) }

	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := controllerutil.CreateOrUpdate(ctx, cluster, invited, invite)

		return err
	})
	if err != nil {
		return "", err
	}

	content := ticket.Ticket{
		ID:       invited.Spec.TicketID,
		Expiry:   time.Now().Add(o.validFor).Unix(),
		QuotaGiB: wholeGibibytes(invited.Spec.Quota),
		Role:     ticket.ClientRole,
		Pin:      providerKeys.Pin(),
	}

	signed, err := ticket.Sign(content, providerKeys.Signer)
	if err != nil {
		return "", err
	}

	return signed.Text(), nil
}

// parseQuota returns nil if the flag is not given.
func (o ticketOptions) parseQuota() (*resource.Quantity, error) {
	if o.quota == "" {
		return nil, nil
	}

	quota, err := resource.ParseQuantity(o.quota)
	if err != nil || quota.Sign() <= 0 {
		return nil, errors.New("--quota must be a size above zero, such as 100Gi")
	}

	return &quota, nil
}

// invite gives a new or existing consumer a new ticket ID. An existing one keeps its tenant, and so its shares.
func (o ticketOptions) invite(invited *storage.StorageConsumer, quota *resource.Quantity) error {
	if invited.DeletionTimestamp != nil {
		return fmt.Errorf("consumer %s is being deleted", invited.Name)
	}

	if invited.Spec.State == storage.Active && !o.replace {
		return fmt.Errorf("consumer %s is active. Choose another name, or pass --replace to end that cluster's access",
			invited.Name)
	}

	spec := &invited.Spec
	spec.State = storage.Invited
	spec.TicketID = randomHex(ticketIDBytes)
	spec.ClientName = ""

	if spec.Tenant == "" {
		spec.Tenant = randomHex(tenantBytes)
	}

	if quota != nil {
		spec.Quota = new(quota.DeepCopy())
	}

	// The earlier networks stay, because a rebuilt cluster has to break the locks that the old one's nodes have left.
	// The API server validates the networks.
	for _, network := range o.networks {
		network = strings.TrimSpace(network)
		if !slices.Contains(spec.Networks, network) {
			spec.Networks = append(spec.Networks, network)
		}
	}

	return nil
}

// wholeGibibytes rounds a quota up. It returns 0 for no quota.
func wholeGibibytes(quota *resource.Quantity) int64 {
	if quota == nil {
		return 0
	}

	// Adding gibibyte-1 before the division could overflow.
	return (quota.Value()-1)/gibibyte + 1
}

func randomHex(byteCount int) string {
	random := make([]byte, byteCount)

	// Read never returns an error.
	_, _ = rand.Read(random)

	return hex.EncodeToString(random)
}
