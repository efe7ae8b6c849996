// Command example is a whole operator on the library: it serves a page for each Website.
//
//	go run ./example render -f example/website.yaml
//	kubectl apply -f example/crds -f example/website.yaml && go run ./example
package main

import (
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/example/crds"
)

const name = "website-operator"

func main() { cli.Main(operator()) }

func operator() cli.Operator {
	return cli.Operator{
		Name:        name,
		Version:     "example",
		Summary:     "Serve a page for each Website",
		AddToScheme: api.AddToScheme,
		CRDs:        crds.FS,
		Load: func() (cli.Setup, error) {
			return cli.Setup{Kinds: []component.Blueprint{websites()}, Register: register}, nil
		},
	}
}

func register(mgr manager.Manager) error {
	reconciler, err := component.NewReconciler(websites(), component.ClientsOf(mgr, name))
	if err != nil {
		return err
	}

	return reconciler.RegisterWithManager(mgr, "website")
}
