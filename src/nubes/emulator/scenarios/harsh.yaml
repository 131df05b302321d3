# The likeliest harsh readings of the platform, all together. Each is inferred from existing clients [UNCERTAINTY].
format: 1
switches:
  operation_form: broken
  draft_delete: refused
  deleted_names: held
  run_reply: responseheader
  empty_access_list: refused
  unset_text: demanded
