package testenv

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Main is the body of a TestMain whose tests share an Env. It adds the kinds to client-go's scheme, and runs
// the tests once prepare has succeeded.
func Main(m *testing.M, options Options, prepare func(*Env) error, kinds ...func(*runtime.Scheme) error) {
	log.SetLogger(logr.Discard())

	env, err := Start(options)
	if builder := runtime.NewSchemeBuilder(kinds...); err == nil {
		if err = builder.AddToScheme(scheme.Scheme); err == nil {
			err = prepare(env)
		}

		if err == nil {
			m.Run()
		}

		err = errors.Join(err, env.Stop())
	}

	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
