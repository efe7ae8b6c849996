// Package manual reads the pages of the manual, so that tests can check their links and run their commands.
// It only parses text.
package manual

import (
	"regexp"
	"slices"
	"strings"
)

// Command is a shell block of a page.
type Command struct {
	Script string
	// Expected is the text block that follows the shell block, if there is one.
	Expected string
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// Commands returns a page's shell blocks, in order.
func Commands(page string) []Command {
	var commands []Command

	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		language := block[1]
		content := block[2]

		switch {
		case language == "sh":
			commands = append(commands, Command{Script: content})
		case language == "text" && len(commands) > 0:
			commands[len(commands)-1].Expected += content
		}
	}

	return commands
}

// Missing returns the first expected line that the output lacks, or "" if it has them all in order. The output
// may have other lines too. Runs of spaces count as one, and "..." in an expected line stands for any text.
func (c Command) Missing(output string) string {
	remaining := strings.Split(output, "\n")

	for expected := range strings.Lines(c.Expected) {
		expected = squeeze(expected)
		if expected == "" {
			continue
		}

		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(expected), `\.\.\.`, ".*") + "$")
		found := slices.IndexFunc(remaining, func(line string) bool { return pattern.MatchString(squeeze(line)) })
		if found < 0 {
			return expected
		}

		remaining = remaining[found+1:]
	}

	return ""
}

func squeeze(line string) string {
	return strings.Join(strings.Fields(line), " ")
}

// Links returns the targets of a page's links, except those to other sites.
func Links(page string) []string {
	var targets []string

	for _, match := range link.FindAllStringSubmatch(withoutBlocks(page), -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}

	return targets
}

// Anchors returns the anchors that GitHub gives a page's headings.
func Anchors(page string) []string {
	var anchors []string

	for _, match := range heading.FindAllStringSubmatch(withoutBlocks(page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}

	return anchors
}

func withoutBlocks(page string) string {
	return fencedBlock.ReplaceAllString(page, "")
}
