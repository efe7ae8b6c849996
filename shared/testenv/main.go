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

	builder := runtime.NewSchemeBuilder(kinds...)
	exitOn(builder.AddToScheme(scheme.Scheme))

	env, err := Start(options)
	exitOn(err)

	if err := prepare(env); err != nil {
		exitOn(errors.Join(err, env.Stop()))
	}

	// When TestMain returns, go test exits with the result of this call.
	m.Run()

	exitOn(env.Stop())
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
