// Command cluster-claim-operator makes clusters on request, once they are approved.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/api/crds"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/quota"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/webhook"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

var version = "dev"

func main() { cli.Main(operator()) }

// program is the operator, as its flags and its file have configured it.
type program struct {
	file, namespace string
	autoAdmit       bool
	pullSecrets     pods.PullSecrets
	keyLoaded       bool
	claims.Operator
}

func operator() cli.Operator {
	p := &program{}
	return cli.Operator{
		Name:    config.Operator,
		Version: version,
		Summary: "Make clusters on request, once they are approved",
		CRDs:    crds.FS,
		AddToScheme: func(known *runtime.Scheme) error {
			return errors.Join(claimv1.AddToScheme(known), clusterv1.AddToScheme(known), policyv1.AddToScheme(known))
		},
		Flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&p.file, "config", "", "a file with the providers' settings")
			flags.StringVar(&p.namespace, "operator-namespace", metav1.NamespaceDefault,
				"where the operator keeps its key, and finds add-ons")
			flags.BoolVar(&p.autoAdmit, "auto-admit", false, "approve every valid claim that no policy refuses")
			p.pullSecrets.Bind(flags)
		},
		Commands: []cli.Subcommand{
			p.decideCommand("approve", claimv1.Approved),
			p.decideCommand("reject", claimv1.Rejected),
			kubeconfigCommand(),
			joinCommand(),
		},
		Load: p.load,
	}
}

func (p *program) load() (setup cli.Setup, err error) {
	var text []byte
	if p.file != "" {
		text, err = os.ReadFile(p.file)
	}

	if err == nil {
		p.Config, err = config.Parse(text)
	}

	if err != nil {
		return setup, fmt.Errorf("--config: %w", err)
	}

	p.Hosted.Pods.ImagePullSecrets = p.pullSecrets.Or(p.Hosted.Pods.ImagePullSecrets)
	if err := p.Hosted.Pods.Check(); err != nil {
		return setup, fmt.Errorf("--image-pull-secrets: %w", err)
	}

	p.Namespace = p.namespace
	p.AutoAdmit = p.autoAdmit
	p.Key = new(seal.Key)
	p.Ledger = &quota.Ledger{Namespace: p.namespace}

	requests := p.Claims()
	updates := p.Updates()
	managers := clustermanager.Define(p.Config, p.Key, addons.NewClient(net.DefaultResolver))
	policies := policy.Define()

	return cli.Setup{
		Kinds: []component.Blueprint{claims.WithCluster(requests, managers), updates, managers, policies},
		Register: func(mgr manager.Manager) error {
			if err := p.loadKey(mgr); err != nil {
				return err
			}

			keeper := seal.Keeper{
				Key:       *p.Key,
				Live:      mgr.GetAPIReader(),
				Writer:    mgr.GetClient(),
				Namespace: p.Namespace,
			}

			signer := &access.Signer{
				Client: mgr.GetClient(),
				Live:   mgr.GetAPIReader(),
				Key:    *p.Key,
				Open:   clustermanager.Open,
			}

			return errors.Join(requests.Register(mgr, "clusterclaim"), updates.Register(mgr, "clusterupdateclaim"), managers.Register(mgr, "clustermanager"),
				policies.Register(mgr, "clusterclaimpolicy"), signer.SetupWithManager(mgr), mgr.Add(keeper))
		},
		// Admission judges every claim, whichever release manages it, since an approval must not depend on a label.
		Webhooks: func(mgr manager.Manager, _ func(metav1.Object) bool) (webhooks.Handlers, error) {
			if err := p.loadKey(mgr); err != nil {
				return webhooks.Handlers{}, err
			}

			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			defer cancel()

			g, err := webhook.New(ctx, p.Config, *p.Key, mgr.GetAPIReader(), mgr.GetClient())

			return g.Handlers(), err
		},
	}, nil
}

// loadKey reads the key once, so that admission and the controllers have the same.
func (p *program) loadKey(mgr manager.Manager) error {
	if p.keyLoaded {
		return nil
	}

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	key, err := seal.Load(ctx, mgr.GetAPIReader(), mgr.GetClient(), p.Namespace)
	if err != nil {
		return err
	}

	*p.Key = key
	p.keyLoaded = true

	return nil
}
