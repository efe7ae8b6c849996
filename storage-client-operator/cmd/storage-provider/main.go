// Command storage-provider hands isolated parts of a Ceph cluster to other Kubernetes clusters.
//
// This file wires the packages below internal/provider together, and serve.go starts the gRPC server. The other
// files are the administrator's subcommands. The program never imports internal/client.
package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/server"
)

// version is set at build time.
var version = "dev"

const pauseBetweenMeasurements = 10 * time.Second

// options are the program's own flags.
type options struct {
	offer       server.Offer
	bindAddress string
	// namespace is the value of the library's flag --namespace. It is empty unless exactly one is given.
	namespace string
}

func main() {
	opts := &options{}

	cli.Main(cli.Operator{
		Name:        share.Operator,
		Version:     version,
		Summary:     "Hand isolated parts of a Ceph cluster to other clusters",
		CRDs:        crds.FS,
		AddToScheme: storage.AddToScheme,
		Flags:       opts.bind,
		Commands:    []cli.Subcommand{ticketCommand(), purgeCommand(), newKeysCommand()},
		Load:        opts.setup,
	})
}

func (o *options) bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.bindAddress, "grpc-bind-address", ":50051",
		"the address on which the gRPC server listens for clients")
	flags.StringSliceVar(&o.offer.BlockPools, "block-pools", nil,
		"the RBD pools on offer; the first is the default")
	flags.StringVar(&o.offer.FileSystem, "file-system", "",
		"the CephFS file system on offer")
	flags.StringSliceVar(&o.offer.DataPools, "data-pools", nil,
		"that file system's data pools on offer; the first is the default")
}

func (o *options) setup() (cli.Setup, error) {
	if err := checkOffer(o.offer); err != nil {
		return cli.Setup{}, err
	}

	cluster := ceph.Throttle(ceph.Commands{}, pauseBetweenMeasurements)
	consumers := consumer.Define(cluster)
	shares := share.Define(cluster)

	register := func(mgr manager.Manager) error {
		if o.namespace == "" {
			return errors.New("give one --namespace, where the provider keeps its keys and its resources")
		}

		if err := consumers.Register(mgr, "storageconsumer"); err != nil {
			return err
		}

		if err := shares.Register(mgr, "storageshare"); err != nil {
			return err
		}

		return addGRPCServer(mgr, o)
	}

	return cli.Setup{
		Kinds:     []component.Blueprint{consumers, shares},
		Configure: o.readNamespace,
		Register:  register,
	}, nil
}

func checkOffer(offer server.Offer) error {
	hasFileSystem := offer.FileSystem != ""
	hasDataPools := len(offer.DataPools) > 0

	if hasFileSystem != hasDataPools {
		return errors.New("give --file-system and --data-pools together")
	}

	names := slices.Concat(offer.BlockPools, offer.DataPools)
	if hasFileSystem {
		names = append(names, offer.FileSystem)
	}

	if err := ceph.CheckNames(names...); err != nil {
		return fmt.Errorf("--block-pools, --file-system or --data-pools: %w", err)
	}

	return nil
}

func (o *options) readNamespace(settings *cli.Settings) {
	namespaces := slices.Collect(maps.Keys(settings.Manager.Cache.DefaultNamespaces))
	if len(namespaces) == 1 {
		o.namespace = namespaces[0]
	}
}
