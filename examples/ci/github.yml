# Plans each pull request, and keeps one comment on it with what `nubes plan` finds.
# The job fails on an error, such as a loss of data.
# Copy it to .github/workflows/ in the repository that holds your configuration. Then set
#   the secret    NUBES_API_TOKEN
#   the variable  NUBES_PROVIDER, to what pip should install: git+https://HOST/terraform-provider-nubes@COMMIT
# To accept a loss, add a line to the description of the pull request:  Accept-loss: nubes_s3bucket.logs
name: Nubes advice

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read
  pull-requests: write

concurrency: nubes-advice-${{ github.ref }}

jobs:
  advise:
    # A plan runs the pull request's code with your token, so forks are left out.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    env:
      CONFIGURATION: . # the folder with the .tf files
      PRICES: "" # your price file, to add the monthly cost
      TF_INPUT: "0"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - name: Install the provider
        env:
          NUBES_PROVIDER: ${{ vars.NUBES_PROVIDER }}
        run: |
          pipx install "$NUBES_PROVIDER"
          nubes install

      - name: Plan and review
        id: review
        env:
          NUBES_API_TOKEN: ${{ secrets.NUBES_API_TOKEN }}
          DESCRIPTION: ${{ github.event.pull_request.body }}
        # The plan holds secrets: do not upload it as an artifact.
        run: |
          options=(--format markdown)
          [ -z "$PRICES" ] || options+=(--prices "$PRICES")
          while read -r key address; do
            [ "$key" != Accept-loss: ] || options+=("--accept-loss=$address")
          done <<< "${DESCRIPTION//$'\r'/}"
          terraform -chdir="$CONFIGURATION" init
          nubes plan "${options[@]}" -- -chdir="$CONFIGURATION" > advice.md

      - name: Comment
        # Also after a finding has failed the step above. A plan that has failed leaves no report.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: |
          [ -s advice.md ] || echo "Nubes advice: the review did not run. See the job's log." > advice.md
          gh pr comment "$PULL_REQUEST" --body-file advice.md --edit-last --create-if-none
