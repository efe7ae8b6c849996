package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// commandFile tells the probes which entry point the container runs.
const commandFile = "/dev/shm/command"

func runNode() error {
	// A container's first process ignores the signals that it does not handle.
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)

	c, err := thisContainer(os.Args)
	if err == nil {
		err = errors.Join(identifyVolumes(&c), os.WriteFile(commandFile, []byte(os.Args[0]), 0o644))
	}

	if err != nil {
		return err
	}

	conn, err := net.Dial("tcp", hubAddress)
	if err != nil {
		return err
	}

	next := request{Container: c}
	roleFile := ""
	if c.Role() == engine.FE {
		roleFile = filepath.Join(c.DataDirs()[0], guard.RoleFile)
		_, err := os.Stat(roleFile)
		next.Empty = err != nil

		linked, _ := os.Readlink(filepath.Join(engine.DefaultMetaDir, guard.RoleFile))
		next.Container.RoleFileLinked = linked == roleFile
	}

	statuses := json.NewDecoder(conn)
	open := sync.OnceFunc(func() { openPorts(c, conn.RemoteAddr().String()) })
	var before engine.Status
	for launched := false; ; {
		var status engine.Status

		if !launched {
			next.Container.Files = mountedFiles()
			next.Container.Unreachable = unreachable(c)
		}

		if err := errors.Join(json.NewEncoder(conn).Encode(next), statuses.Decode(&status)); err != nil {
			return err
		}

		if status.Exited || status.Failed {
			return errors.New(status.Note)
		}

		if status.Note != before.Note && status.Note != "" {
			log.Print(status.Note)
		}

		if status.RoleFile != before.RoleFile {
			err = errors.Join(os.MkdirAll(filepath.Dir(roleFile), 0o755), os.WriteFile(roleFile, []byte(status.RoleFile), 0o644))
		}

		next.Launch = status.Launch != nil
		if next.Launch {
			launched = true
			err = showLaunch(status.Launch)
		}

		if err != nil {
			return err
		}

		before = status

		if status.Serving {
			open()
		}

		select {
		case <-stop:
			return nil
		case <-time.After(tick):
		}
	}
}

// showLaunch runs the start script for as long as a JVM takes before it writes anything.
func showLaunch(command []string) error {
	log.Print("starting ", command)

	script := exec.Command(command[0], command[1:]...)
	if err := script.Start(); err != nil {
		return err
	}

	time.Sleep(time.Second)
	_ = script.Process.Kill()
	_ = script.Wait()

	return nil
}

func unreachable(c engine.Container) []string {
	frontends, metaService := c.Peers()
	return slices.DeleteFunc(append(frontends, metaService), func(address string) bool { return address == "" || connect(address) == nil })
}

func connect(address string) error {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err != nil {
		return err
	}

	return conn.Close()
}

// openPorts is given the hub's IP address, so that no probe waits for the cluster's DNS.
func openPorts(c engine.Container, hub string) {
	for _, port := range c.Ports() {
		tunnel, _ := json.Marshal(request{Tunnel: net.JoinHostPort(c.IP, fmt.Sprint(port))})
		go func() {
			log.Fatal(accept(fmt.Sprint(":", port), func(client net.Conn) {
				if conn, err := net.Dial("tcp", hub); err == nil {
					splice(conn, io.MultiReader(bytes.NewReader(tunnel), client), client)
				}
			}))
		}()
	}
}

func runProbe() error {
	entryPoint, err := os.ReadFile(commandFile)
	if err != nil {
		return err
	}

	port, err := engine.Container{
		Command: []string{string(entryPoint)},
		Env:     environment(),
		Files:   mountedFiles(),
	}.ProbedPort(os.Args)
	if err != nil {
		return err
	}

	return connect(fmt.Sprint("127.0.0.1:", port))
}
