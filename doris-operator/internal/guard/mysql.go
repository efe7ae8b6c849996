package guard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

const (
	feHome = "/opt/apache-doris/fe"
	// DefaultMetaDir is the only place where entry points before June 2025 look for RoleFile.
	DefaultMetaDir = feHome + "/doris-meta"

	queryDeadline = 15 * time.Second
)

type login struct{ user, password string }

// Client calls the FEs as the entry point does: with the image's mysql program, and the pod's account.
type Client struct {
	hosts  []string
	flags  []string
	logins []login
}

// NewClient takes the FEs' hosts, with commas between them, and their query port; and the directories with the
// account and the mounted fe.conf.
func NewClient(hosts, port, authDir, confDir string) (Client, error) {
	logins, err := readLogins(authDir)
	if err != nil {
		return Client{}, fmt.Errorf("reading the account: %w", err)
	}

	tlsFlags, err := readTLSFlags(confDir)
	if err != nil {
		return Client{}, fmt.Errorf("reading fe.conf: %w", err)
	}

	flags := append([]string{"--connect-timeout=2", "--batch", "--port=" + cmp.Or(port, "9030")}, tlsFlags...)

	return Client{hosts: strings.Split(hosts, ","), flags: flags, logins: logins}, nil
}

// readLogins ends with root as it is in a new cluster.
func readLogins(authDir string) ([]login, error) {
	user, err := readOptional(filepath.Join(authDir, "username"))
	if err != nil {
		return nil, err
	}

	password, err := readOptional(filepath.Join(authDir, "password"))
	if err != nil {
		return nil, err
	}

	if user == nil || password == nil {
		return []login{{user: "root"}}, nil
	}

	return []login{{*user, *password}, {user: "root"}}, nil
}

func readTLSFlags(confDir string) ([]string, error) {
	text, err := readOptional(filepath.Join(confDir, "fe.conf"))
	if err != nil || text == nil {
		return nil, err
	}

	file, err := conf.Parse([]byte(*text))
	if err != nil || !file.Bool("enable_tls") {
		return nil, err
	}

	flags := []string{"--ssl-mode=VERIFY_CA", "--tls-version=TLSv1.2"}
	for _, option := range []struct{ flag, key string }{
		{"--ssl-ca", "tls_ca_certificate_path"},
		{"--ssl-cert", "tls_certificate_path"},
		{"--ssl-key", "tls_private_key_path"},
	} {
		name, err := file.Path(option.key, option.key, environment())
		if err != nil {
			return nil, err
		}

		// The entry point has yet to link the mounted files into the image's conf directory.
		if dir, base := path.Split(name); dir == feHome+"/conf/" {
			name = path.Join(confDir, base)
		}

		flags = append(flags, option.flag+"="+name)
	}

	return flags, nil
}

// environment is what the FE is going to have.
func environment() conf.Env {
	env := conf.Env{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}

	env[conf.HomeVariable] = feHome

	return env
}

// Query tries each host and login in turn. If none works, it returns the first one's error.
func (c Client) Query(ctx context.Context, statement string) ([]Row, error) {
	var first error

	for _, host := range c.hosts {
		for _, login := range c.logins {
			rows, err := c.queryAt(ctx, host, login, statement)
			if err == nil {
				return rows, nil
			}

			first = cmp.Or(first, err)
		}
	}

	return nil, first
}

func (c Client) queryAt(ctx context.Context, host string, login login, statement string) ([]Row, error) {
	ctx, cancel := context.WithTimeout(ctx, queryDeadline)
	defer cancel()

	command := exec.CommandContext(ctx, "mysql", c.flags...)
	command.Args = append(command.Args, "--host="+host, "--user="+login.user, "--execute="+statement)

	// In an argument, the password would show in the list of processes.
	command.Env = append(os.Environ(), "MYSQL_PWD="+login.password)

	output, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, fmt.Errorf("mysql: %w: %s", err, bytes.TrimSpace(exit.Stderr))
	}

	if err != nil {
		return nil, err
	}

	return parseBatch(string(output)), nil
}

// parseBatch reads a line of column names and a line for each row. The client escapes tabs and line breaks.
func parseBatch(output string) (rows []Row) {
	header, body, _ := strings.Cut(output, "\n")
	columns := strings.Split(header, "\t")

	for line := range strings.Lines(body) {
		values := strings.Split(strings.TrimSuffix(line, "\n"), "\t")

		row := Row{}
		for i := range min(len(columns), len(values)) {
			row[columns[i]] = values[i]
		}

		rows = append(rows, row)
	}

	return rows
}
