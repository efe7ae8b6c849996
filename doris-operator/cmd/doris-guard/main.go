// Command doris-guard runs in an FE's container, before the entry point of the official image. It keeps the FE from
// founding a second cluster, and from starting on the metadata of an FE that was dropped. See package guard.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

var errUsage = errors.New("usage: doris-guard install DIR | run --meta-dir DIR -- ENTRYPOINT [ARGUMENT...]")

func main() {
	log.SetPrefix("doris-guard: ")

	exitCode, err := dispatch(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}

	os.Exit(exitCode)
}

// dispatch runs a subcommand, and returns the program's exit code.
func dispatch(args []string) (int, error) {
	switch {
	case len(args) == 2 && args[0] == "install":
		return 0, guard.Install(args[1])
	case len(args) > 0 && args[0] == "run":
		return run(args[1:])
	default:
		return 0, errUsage
	}
}

// run starts the entry point, and returns the program's exit code. It does not return at all if it replaces the
// guard with the entry point.
func run(args []string) (int, error) {
	command, err := guard.ParseCommand(args)
	if err != nil {
		return 0, err
	}

	feGuard := guard.Guard{
		Command:        command,
		OrderDir:       guardcontract.OrderMount,
		DefaultMetaDir: guard.DefaultMetaDir,
		Log:            log.Default(),
	}

	plan, err := feGuard.Prepare()
	if err != nil {
		return 0, err
	}

	// An FE that has metadata founds no cluster.
	if !plan.Empty {
		return 0, replaceProcess(command.EntryPoint)
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()

	if command.IsDisaggregated() {
		return 0, runWhenAdmitted(ctx, feGuard)
	}

	return feGuard.Watch(ctx)
}

// runWhenAdmitted replaces the guard with the entry point of an empty disaggregated FE, once that FE may start. It
// returns nil if the pod is terminated before that.
func runWhenAdmitted(ctx context.Context, feGuard guard.Guard) error {
	err := awaitAdmission(ctx, feGuard)

	if ctx.Err() != nil {
		return nil
	}

	if err != nil {
		return err
	}

	return replaceProcess(feGuard.EntryPoint)
}

// awaitAdmission finds the FEs through the environment variables that the operator sets for the entry point.
func awaitAdmission(ctx context.Context, feGuard guard.Guard) error {
	client, err := guard.NewClient(guard.ClientOptions{
		Hosts:   os.Getenv("ENV_FE_ADDR"),
		Port:    os.Getenv("FE_QUERY_PORT"),
		AuthDir: guardcontract.AuthDir,
		ConfDir: os.Getenv("CONFIGMAP_MOUNT_PATH"),
	})
	if err != nil {
		return err
	}

	self := guard.Self{Pod: os.Getenv("POD_NAME"), IP: os.Getenv("POD_IP")}

	return feGuard.AwaitAdmission(ctx, self, client.Query)
}

// replaceProcess replaces the guard with another program. It returns only if that fails.
func replaceProcess(commandLine []string) error {
	program, err := exec.LookPath(commandLine[0])
	if err != nil {
		return err
	}

	return syscall.Exec(program, commandLine, os.Environ())
}
