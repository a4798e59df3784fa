//! The names that each preset of Nuxt and unplugin-auto-import brings.

/// The package that a preset's names come from, and the names.
pub(super) fn preset(name: &str) -> Option<(&'static str, impl Iterator<Item = &'static str>)> {
    let (package, names) = match name {
        "vue" | "@vue/composition-api" | "vue-demi" => ("vue", VUE),
        "vue-router" | "vue-router/composables" => ("vue-router", VUE_ROUTER),
        "pinia" => ("pinia", PINIA),
        "vuex" => ("vuex", VUEX),
        "vue-i18n" => ("vue-i18n", "useI18n"),
        "@vueuse/core" => ("@vueuse/core", VUEUSE),
        "quasar" => ("quasar", "useDialogPluginComponent useFormChild useMeta useQuasar"),
        "react" => ("react", REACT),
        NUXT_PRESET => ("#app", NUXT),
        _ => return None,
    };
    Some((package, names.split_ascii_whitespace()))
}

pub(super) const NUXT_PRESET: &str = "#app";

const VUE: &str = "
    computed createApp customRef defineAsyncComponent defineComponent effectScope
    getCurrentInstance getCurrentScope h inject isProxy isReactive isReadonly isRef markRaw nextTick
    onActivated onBeforeMount onBeforeUnmount onBeforeUpdate onDeactivated onErrorCaptured onMounted
    onScopeDispose onServerPrefetch onUnmounted onUpdated onWatcherCleanup provide reactive readonly
    ref resolveComponent shallowReactive shallowReadonly shallowRef toRaw toRef toRefs toValue
    triggerRef unref useAttrs useCssModule useCssVars useId useModel useSlots useTemplateRef watch
    watchEffect watchPostEffect watchSyncEffect";

const VUE_ROUTER: &str = "onBeforeRouteLeave onBeforeRouteUpdate useLink useRoute useRouter";

const PINIA: &str = "
    acceptHMRUpdate createPinia defineStore getActivePinia mapActions mapGetters mapState mapStores
    mapWritableState setActivePinia setMapStoreSuffix storeToRefs";

const VUEX: &str = "
    createLogger createNamespacedHelpers createStore mapActions mapGetters mapMutations mapState
    useStore";

const REACT: &str = "
    createRef forwardRef lazy memo startTransition useCallback useContext useDeferredValue useEffect
    useId useImperativeHandle useLayoutEffect useMemo useReducer useRef useState useTransition";

const NUXT: &str = "
    abortNavigation addRouteMiddleware callOnce clearError clearNuxtData clearNuxtState createError
    defineAppConfig defineNuxtComponent defineNuxtLink defineNuxtPlugin defineNuxtRouteMiddleware
    navigateTo onBeforeRouteLeave onBeforeRouteUpdate onNuxtReady refreshCookie refreshNuxtData
    reloadNuxtApp setPageLayout setResponseStatus showError tryUseNuxtApp updateAppConfig
    useAppConfig useAsyncData useCookie useError useFetch useHead useLazyAsyncData useLazyFetch
    useNuxtApp useNuxtData useRequestEvent useRequestFetch useRequestHeaders useRequestURL useRoute
    useRouter useRuntimeConfig useSeoMeta useState";

/// The most used of several hundred. A generated `auto-imports.d.ts` supplies the others.
const VUEUSE: &str = "
    computedAsync createEventHook createFetch createGlobalState createInjectionState
    createSharedComposable onClickOutside onKeyStroke refDebounced until useAsyncState
    useBreakpoints useClipboard useColorMode useDark useDebounce useDebounceFn useElementSize
    useEventBus useEventListener useFetch useFocus useIntersectionObserver useIntervalFn
    useLocalStorage useMagicKeys useMediaQuery useMemoize useMouse useOnline useResizeObserver
    useScroll useSessionStorage useStorage useThrottleFn useTimeAgo useTimeoutFn useTitle useToggle
    useVModel useWindowScroll useWindowSize watchDebounced whenever";
