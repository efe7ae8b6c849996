// Command doris-guard runs before an FE's entry point, in the official image. See package guard.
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

func main() {
	log.SetPrefix("doris-guard: ")

	code, err := dispatch(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}

	os.Exit(code)
}

func dispatch(args []string) (code int, err error) {
	switch {
	case len(args) == 2 && args[0] == "install":
		return 0, guard.Install(args[1])
	case len(args) > 0 && args[0] == "run":
		return run(args[1:])
	}

	return 0, errors.New("usage: doris-guard install DIR | run --meta-dir DIR -- ENTRYPOINT [ARGUMENT...]")
}

func run(args []string) (code int, err error) {
	command, err := guard.ParseCommand(args)
	if err != nil {
		return 0, err
	}

	g := guard.Guard{
		Command:        command,
		Orders:         guardcontract.OrderMount,
		DefaultMetaDir: guard.DefaultMetaDir,
		Log:            log.Default(),
	}

	plan, err := g.Prepare()
	if err != nil {
		return 0, err
	}
	if !plan.Watch {
		return 0, become(command.EntryPoint)
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()

	if !command.IsDisaggregated() {
		return g.Watch(ctx)
	}

	err = awaitAdmission(ctx, g)

	if ctx.Err() != nil {
		return 0, nil
	}

	if err != nil {
		return 0, err
	}

	return 0, become(command.EntryPoint)
}

// awaitAdmission takes what it needs from the variables that the operator sets for the entry point.
func awaitAdmission(ctx context.Context, g guard.Guard) error {
	client, err := guard.NewClient(
		os.Getenv("ENV_FE_ADDR"), os.Getenv("FE_QUERY_PORT"), guardcontract.AuthDir, os.Getenv("CONFIGMAP_MOUNT_PATH"))
	if err != nil {
		return err
	}

	return g.AwaitAdmission(ctx, guard.Self{Pod: os.Getenv("POD_NAME"), IP: os.Getenv("POD_IP")}, client.Query)
}

// become replaces the guard with the entry point.
func become(entryPoint []string) error {
	program, err := exec.LookPath(entryPoint[0])
	if err != nil {
		return err
	}

	return syscall.Exec(program, entryPoint, os.Environ())
}
