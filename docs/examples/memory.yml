# Copy to .github/workflows/. It expects the bundle in memory/ and tests in memory-tests.yaml.
name: Memory

on:
  pull_request:
    paths: ["memory/**", "memory-tests.yaml"]

permissions:
  contents: read
  pull-requests: write

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      MEMCTL_NO_DAEMON: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit and its first parent, which is the base branch.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - name: Install memctl
        # MEMCTL_SOURCE is a repository variable: a pinned git URL or wheel of memctl.
        env:
          SOURCE: ${{ vars.MEMCTL_SOURCE }}
        run: pip install "$SOURCE"

      # It comes first, so that a credential in the bundle is not copied into a comment.
      - name: Check the bundle
        run: memctl check memory

      - name: Show what changed
        run: memctl diff HEAD~1:memory memory --format markdown | tee "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
        shell: bash
      - name: Comment on the pull request
        # A fork's token cannot write.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/diff.md"

      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: memctl-model
      - name: Run the memory tests
        if: hashFiles('memory-tests.yaml') != ''
        run: memctl test memory-tests.yaml --bundle memory
